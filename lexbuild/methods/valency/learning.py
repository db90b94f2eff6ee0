"""Learn a verb's frames and idioms from all its clauses."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lexbuild.languages import Language
from lexbuild.methods.valency.acceptance import FrameTest, Observation, judge_frames
from lexbuild.methods.valency.ambiguity import learn_leanings
from lexbuild.methods.valency.analysing import choose_frame
from lexbuild.methods.valency.background import Background, phrase_of
from lexbuild.methods.valency.clause import Clause
from lexbuild.methods.valency.facts import count_voices, usual_auxiliary, usual_mood
from lexbuild.methods.valency.idioms import Expression, find_expressions
from lexbuild.methods.valency.obliques import (
    WeighedOblique,
    clause_scores,
    count_habits,
    shipped_weights,
    weigh_obliques,
)
from lexbuild.methods.valency.sorting import SortedArguments, sort_arguments, with_types
from lexbuild.methods.valency.weights import core_weight, oblique_weight
from lexbuild.model.analysis import Analysis
from lexbuild.model.arguments import Argument, Cue
from lexbuild.model.entry import VerbFrame
from lexbuild.model.valency import Idiom, Valency

_PLAIN_VERB = ""
"""Stands where the form of an idiom would, for the clauses that are in none."""
_LEAST_CHANCE = 0.03
"""An oblique with less chance of being an argument is no evidence for a frame."""
_LEAST_SHARE_TO_LIST = 0.005
"""Rejected frames that are rarer than this, and seen once, would only bury the others."""


class _SortedClause(NamedTuple):
    clause: Clause
    arguments: SortedArguments
    obliques: list[WeighedOblique]


class SortedVerb(NamedTuple):
    """What it takes to sort a verb's clauses, and the clauses so sorted."""

    expressions: dict[str, Expression]
    """By anchor."""
    leanings: dict[str, float]
    adverbials: frozenset[str]
    arguments: list[SortedArguments]


def sort_clauses(
    lemma: str,
    clauses: Sequence[Clause],
    background: Background,
    language: Language,
    noun_types: Mapping[str, str],
) -> SortedVerb:
    """The clauses must have a voice, and their nouns their supersenses."""
    expressions = find_expressions(lemma, clauses, background, language, noun_types)
    leanings = learn_leanings(clauses, language.grammar)
    adverbials = _find_adverbials(clauses, background)
    arguments = [sort_arguments(clause, leanings, expressions, adverbials) for clause in clauses]
    return SortedVerb(expressions, leanings, adverbials, arguments)


def learn_valency(
    lemma: str,
    clauses: Sequence[Clause],
    background: Background,
    language: Language,
    noun_types: Mapping[str, str],
) -> Valency:
    """The plain verb and each of its idioms get their frames from their own clauses."""
    clauses = [with_types(clause, noun_types) for clause in clauses if clause.voice is not None]
    verb = sort_clauses(lemma, clauses, background, language, noun_types)
    anchors = {anchor: expression.form for anchor, expression in verb.expressions.items()}

    unweighed: dict[str, list[tuple[Clause, SortedArguments]]] = defaultdict(list)
    for clause, arguments in zip(clauses, verb.arguments, strict=True):
        unweighed[anchors.get(arguments.anchor or "", _PLAIN_VERB)].append((clause, arguments))
    habits, by_idiom = {}, {}
    for form, sorted_clauses in unweighed.items():
        habits[form], by_idiom[form] = _weigh(sorted_clauses, language)

    tests = {form: _test_frames(own, background, language) for form, own in by_idiom.items()}
    valency = Valency(
        lemma=lemma,
        clause_count=len(clauses),
        weights={form: _accepted_weights(own) for form, own in tests.items()},
        anchors=anchors,
        leanings=verb.leanings,
        adverbials=verb.adverbials,
        habits=habits,
    )

    by_form = {expression.form: expression for expression in verb.expressions.values()}
    plain_frames: tuple[VerbFrame, ...] = ()
    idioms = []
    for form, own in by_idiom.items():
        frames = _list_frames(valency, own, tests[form], by_form.get(form))
        if form == _PLAIN_VERB:
            plain_frames = frames
        else:
            idioms.append(Idiom(form, by_form[form].kind, frequency=len(own), frames=frames))
    idioms.sort(key=lambda idiom: (-idiom.frequency, idiom.form))
    return valency._replace(frames=plain_frames, idioms=tuple(idioms))


def _weigh(
    clauses: list[tuple[Clause, SortedArguments]], language: Language
) -> tuple[dict[str, float], list[_SortedClause]]:
    """Count the habits that these clauses show, and weigh their obliques by them."""
    grammar = language.grammar
    scored = [
        (arguments, clause_scores(arguments, grammar, shipped_weights()))
        for _, arguments in clauses
    ]
    habits = count_habits(scored)
    weighed = [
        _SortedClause(clause, arguments, weigh_obliques(arguments, scores, grammar, habits))
        for (clause, _), (arguments, scores) in zip(clauses, scored, strict=True)
    ]
    return habits, weighed


def _find_adverbials(clauses: Sequence[Clause], background: Background) -> frozenset[str]:
    obliques = {
        phrase_of(argument)
        for clause in clauses
        for argument in clause.arguments
        if argument.slot.startswith("obl")
    }
    return frozenset(phrase for phrase in obliques if background.is_adverbial(phrase))


def _test_frames(
    clauses: list[_SortedClause], background: Background, language: Language
) -> dict[str, FrameTest]:
    # Who does what in a causative is inferred from the frames, so it cannot vouch for them.
    witnesses = [one for one in clauses if one.clause.voice != "causative"] or clauses
    observations = [
        Observation(
            frame=arguments.frame(),
            weight=core_weight(arguments),
            candidates={
                oblique.argument.slot: oblique_weight(oblique)
                for oblique in obliques
                if oblique.chance >= _LEAST_CHANCE
            },
        )
        for _, arguments, obliques in witnesses
    ]
    adjuncts = Counter(
        argument.slot
        for witness in witnesses
        for argument in witness.clause.arguments
        if _is_evident_adjunct(argument, background)
    )
    return judge_frames(observations, adjuncts, background, language.grammar)


def _is_evident_adjunct(argument: Argument, background: Background) -> bool:
    if argument.cues & (Cue.DEEP | Cue.GENITIVE):
        return False  # It is more likely a noun's.
    is_set_off = bool(argument.cues & (Cue.DETACHED | Cue.TEMPORAL))
    return is_set_off or background.is_adverbial(phrase_of(argument))


def _accepted_weights(tests: Mapping[str, FrameTest]) -> dict[str, float]:
    return {frame: test.weight for frame, test in tests.items() if test.accepted}


def _list_frames(
    valency: Valency,
    clauses: list[_SortedClause],
    tests: Mapping[str, FrameTest],
    idiom: Expression | None,
) -> tuple[VerbFrame, ...]:
    """The accepted frames, counted in the clauses that have them. Then the rejected ones,
    counted in the clauses that would have had them."""
    accepted: dict[str, list[Analysis]] = defaultdict(list)
    rejected: dict[str, list[Analysis]] = defaultdict(list)
    for clause, arguments, obliques in clauses:
        analysis = choose_frame(valency, clause, arguments, obliques)
        if analysis.accepted and analysis.frame:
            accepted[analysis.frame].append(analysis)
        for frame in _frames_offered(analysis, arguments):
            if frame in tests and not tests[frame].accepted:
                rejected[frame].append(analysis)

    frames = []
    accepted_total = sum(len(analyses) for analyses in accepted.values())
    for frame, analyses in accepted.items():
        share = len(analyses) / accepted_total
        frames.append(_verb_frame(frame, idiom, analyses, share, reason=None))
    for frame, analyses in rejected.items():
        share = len(analyses) / len(clauses)
        if len(analyses) > 1 or share >= _LEAST_SHARE_TO_LIST:
            reason = _reason_to_reject(frame, tests[frame], analyses)
            frames.append(_verb_frame(frame, idiom, analyses, share, reason=reason))
    frames.sort(key=lambda frame: (not frame.accepted, -frame.frequency, frame.frame))
    return tuple(frames)


def _verb_frame(
    frame: str,
    idiom: Expression | None,
    analyses: Sequence[Analysis],
    share: float,
    reason: str | None,
) -> VerbFrame:
    return VerbFrame(
        frame=frame,
        idiom=idiom.form if idiom else None,
        idiom_kind=idiom.kind if idiom else None,
        frequency=len(analyses),
        share=share,
        voices=count_voices(analyses),
        auxiliary=usual_auxiliary(analyses),
        mood=usual_mood(analyses),
        accepted=reason is None,
        reason=reason,
    )


def _frames_offered(analysis: Analysis, arguments: SortedArguments) -> list[str]:
    """The frame as the sentence has it, and with each oblique that was taken for an adjunct."""
    pronoun = analysis.reflexive_pronoun
    slots = {argument.slot for argument in analysis.arguments if argument is not pronoun}
    kept = [oblique for oblique in arguments.candidates if oblique.slot in slots]
    dropped = [oblique for oblique in arguments.candidates if oblique.slot not in slots]
    return [arguments.frame(*kept), *(arguments.frame(*kept, oblique) for oblique in dropped)]


def _reason_to_reject(frame: str, test: FrameTest, analyses: Sequence[Analysis]) -> str:
    plain_kinds = Counter(
        analysis.plain_kind()
        for analysis in analyses
        if analysis.reflexive_pronoun and not analysis.pronominal
    )
    if plain_kinds.total() > len(analyses) / 2:
        [(kind, _)] = plain_kinds.most_common(1)
        cause = f"{kind} use of a plain frame"
    elif sum(analysis.frame != frame for analysis in analyses) > len(analyses) / 2:
        cause = "no commoner than adjuncts"
    else:
        cause = "no commoner than parser errors"
    return f"{cause} (weight {test.weight:.1f}, needs over {test.needed:.1f})"
