"""Decide the frame of one clause, from what has been learnt about its verb."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import prod

from lexbuild.languages import Language, load_language
from lexbuild.methods.valency.ambiguity import has_pronominal_use, takes_datives
from lexbuild.methods.valency.clause import Clause
from lexbuild.methods.valency.obliques import (
    WeighedOblique,
    clause_scores,
    shipped_weights,
    weigh_obliques,
)
from lexbuild.methods.valency.reading import read_clauses
from lexbuild.methods.valency.sorting import SortedArguments, sort_arguments, with_types
from lexbuild.model.analysis import Analysis
from lexbuild.model.arguments import Argument, Cue
from lexbuild.model.sentence import Occurrence, Sentence
from lexbuild.model.valency import Valency

_MOST_OBLIQUES = 3
_LIKELY = 0.25
"""With this chance an oblique stays in its frame, though the verb is not known to have it.

It is below a half because the two mistakes differ. A frame that keeps an adjunct is listed nowhere
unless it recurs, whereas one that loses its complement passes for another frame.
"""
_LIKELY_IF_ACCEPTED = 0.125
"""With this chance it stays if that makes a frame which the verb is known to have."""
_POSSIBLE = 0.03
"""With this chance it stays if, besides, the verb lacks the frame without it."""
_PLAUSIBLE_BY_FORM = 0.3
"""With this chance from its clause alone, an oblique is kept for its sense to decide on."""
_WELL_KNOWN = 30
"""With this many clauses, a verb's lack of pronominal frames is telling."""


def find_clause(occurrence: Occurrence, sentence: Sentence, language: Language) -> Clause | None:
    for clause in read_clauses(sentence, language):
        if clause.occurrence == occurrence:
            return clause
    return None


def analyse_occurrence(
    valency: Valency,
    occurrence: Occurrence,
    sentence: Sentence,
    language: Language,
    noun_types: Mapping[str, str],
) -> Analysis:
    """A word that the parser did not take for a verb gets an analysis with no frame."""
    clause = find_clause(occurrence, sentence, language)
    if clause is None:
        return Analysis()
    return analyse_clause(valency, clause, noun_types)


def analyse_clause(valency: Valency, clause: Clause, noun_types: Mapping[str, str]) -> Analysis:
    """`noun_types` gives the usual supersense of nouns, by lemma."""
    if clause.voice is None:
        return Analysis()
    grammar = load_language(clause.language).grammar
    clause = with_types(clause, noun_types)
    arguments = sort_arguments(clause, valency.leanings, valency.anchors, valency.adverbials)
    scores = clause_scores(arguments, grammar, shipped_weights())
    habits = valency.habits.get(valency.anchors.get(arguments.anchor or "", ""), {})
    obliques = weigh_obliques(arguments, scores, grammar, habits)
    return choose_frame(valency, clause, arguments, obliques)


def choose_frame(
    valency: Valency,
    clause: Clause,
    arguments: SortedArguments,
    obliques: Sequence[WeighedOblique],
) -> Analysis:
    """The likeliest accepted frame; failing that, the one that the sentence seems to have."""
    idiom = valency.anchors.get(arguments.anchor or "")
    weights = valency.weights.get(idiom or "", {})
    chosen = _likeliest_obliques(arguments, obliques, weights)
    doubtful = [
        oblique.argument
        for oblique in obliques
        if oblique.argument not in chosen and oblique.chance_by_form >= _PLAUSIBLE_BY_FORM
    ]

    kept = [_without_wording(argument) for argument in (*arguments.core, *chosen)]
    own_phrases = [one for one in clause.arguments if not one.cues & (Cue.DEEP | Cue.GENITIVE)]
    fixed_phrases = 1 if idiom else 0
    if len(kept) + fixed_phrases < len(own_phrases):
        subject = kept[0]
        kept[0] = subject._replace(cues=subject.cues | Cue.ADJUNCTS)

    frame = arguments.frame(*chosen)
    analysis = Analysis(
        frame=frame,
        idiom=idiom,
        arguments=tuple(kept),
        accepted=frame in weights,
        voice=clause.voice,
        auxiliary=clause.auxiliary,
        doubtful=tuple(_without_wording(argument) for argument in doubtful),
    )
    if valency.clause_count >= _WELL_KNOWN and not analysis.accepted and analysis.pronominal:
        return _explain_reflexive(analysis, weights, valency)
    return analysis


def _without_wording(argument: Argument) -> Argument:
    return argument._replace(wording="") if argument.wording else argument


def _likeliest_obliques(
    arguments: SortedArguments, obliques: Sequence[WeighedOblique], weights: Mapping[str, float]
) -> list[Argument]:
    """The likely ones, with any others that make an accepted frame of them."""
    likely = [oblique for oblique in obliques if oblique.chance >= _LIKELY]
    possible = [oblique for oblique in obliques if _POSSIBLE <= oblique.chance < _LIKELY]
    best, best_score = likely, 0.0
    for size in range(min(len(possible), _MOST_OBLIQUES) + 1):
        for added in combinations(possible, size):
            frame = arguments.frame(*(oblique.argument for oblique in (*likely, *added)))
            if frame not in weights:
                continue
            score = prod(oblique.chance / _LIKELY_IF_ACCEPTED for oblique in added)
            if score > best_score:
                best, best_score = [*likely, *added], score
    return [oblique.argument for oblique in best]


def _explain_reflexive(
    analysis: Analysis, weights: Mapping[str, float], valency: Valency
) -> Analysis:
    """Read a pronoun that no pronominal frame accounts for as filling a slot of a plain one."""
    if not _may_be_plain(analysis, valency):
        return analysis
    plain = analysis.as_plain(analysis.plain_kind())
    return plain._replace(accepted=True) if plain.frame in weights else analysis


def _may_be_plain(analysis: Analysis, valency: Valency) -> bool:
    """*Il se lave les mains* and a rare *il se regarde* may be. *La salle se garnit* is left to
    its sense, and *il s'assure contre le vol* has a frame of its own."""
    kind = analysis.plain_kind()
    if kind == "dative":
        direct = analysis.argument_in("obj")
        is_body_part = direct is not None and direct.supersense == "body"
        return is_body_part or takes_datives(valency.leanings)
    if kind == "middle" or analysis.is_firmly_pronominal:
        return False
    return not has_pronominal_use(valency.leanings)
