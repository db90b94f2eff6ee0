"""Find the expressions that deserve a subentry: *avoir lieu*, *mettre en œuvre*, *s'en aller*."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from lexbuild.languages import Language
from lexbuild.methods.valency.background import Background, phrase_of
from lexbuild.methods.valency.clause import Clause
from lexbuild.model.arguments import Argument, Cue
from lexbuild.model.valency import IdiomKind

_FEWEST_OCCURRENCES = 3
_LEAST_SHARE_OF_VERB = 0.001
_OWNERSHIP = 0.5
"""The share of a phrase's occurrences that must be with this verb."""
_OWNERSHIP_BY_LIGHT_VERB = 0.15
_RIGIDITY = 0.7
"""The share of a noun's occurrences in the slot that must have the very same wording."""
_FEWEST_WITH_ARTICLE = 10
_NEVER_FIXED = Cue.DETACHED | Cue.TEMPORAL | Cue.DEEP | Cue.GENITIVE


class Expression(NamedTuple):
    form: str
    kind: IdiomKind


def anchor_of(argument: Argument, pronominal: bool) -> str | None:
    """A key for the part of a clause that could be fixed: its slot and words."""
    if argument.cues & Cue.FIXED:
        words = argument.filler
    elif argument.cues & _NEVER_FIXED or argument.slot in ("subj", "attr"):
        return None
    elif argument.cues & Cue.BARE and not argument.cues & Cue.PLURAL:
        words = argument.filler
    elif argument.wording:
        words = argument.wording
    else:
        return None
    prefix = "refl+" if pronominal else ""
    return f"{prefix}{argument.slot} {words}"


def anchors(arguments: Sequence[Argument]) -> Iterable[tuple[str, Argument]]:
    """Each argument that could be the fixed part of an idiom, after its anchor."""
    pronominal = any(argument.slot == "refl" for argument in arguments)
    for argument in arguments:
        anchor = anchor_of(argument, pronominal)
        if anchor:
            yield anchor, argument


def find_expressions(
    lemma: str,
    clauses: Sequence[Clause],
    background: Background,
    language: Language,
    noun_types: Mapping[str, str],
) -> dict[str, Expression]:
    """The verb's expressions, by anchor."""
    by_anchor: dict[str, list[Argument]] = defaultdict(list)
    impersonal: Counter[str] = Counter()
    fillers: Counter[tuple[str, str]] = Counter()
    for clause in clauses:
        fillers.update((argument.slot, argument.filler) for argument in clause.arguments)
        for anchor, argument in anchors(clause.arguments):
            by_anchor[anchor].append(argument)
            if clause.arguments[0].slot == "expl":
                impersonal[anchor] += 1

    is_light = lemma in language.grammar.light_verbs
    fewest = max(_FEWEST_OCCURRENCES, _LEAST_SHARE_OF_VERB * len(clauses))
    expressions = {}
    for anchor, arguments in by_anchor.items():
        first = arguments[0]
        pronominal = anchor.startswith("refl+")
        if first.cues & Cue.FIXED:
            is_impersonal = impersonal[anchor] > len(arguments) / 2
            form = _cite_with_clitic(lemma, first.filler, language, pronominal, is_impersonal)
            expressions[anchor] = Expression(form, "fixed clitic")
        elif (
            len(arguments) >= fewest
            and background.has_articles
            and noun_types.get(first.filler) != "person"
            and _is_fixed(arguments, fillers[first.slot, first.filler], is_light, background)
        ):
            form = f"{language.cite(lemma, pronominal)} {_usual_wording(arguments)}"
            kind: IdiomKind = "light verb" if is_light and first.slot == "obj" else "idiom"
            expressions[anchor] = Expression(form, kind)
    return expressions


def _cite_with_clitic(
    lemma: str, clitic: str, language: Language, pronominal: bool, is_impersonal: bool
) -> str:
    """*S'en aller*, but *il y a*: an impersonal expression is cited with its subject."""
    if not is_impersonal:
        return language.cite(lemma, pronominal, clitic)
    verb = language.cite(language.third_person(lemma) or lemma, pronominal, clitic)
    return f"{language.grammar.dummy_subject} {verb}"


def _usual_wording(arguments: list[Argument]) -> str:
    wordings = Counter(argument.wording for argument in arguments if argument.wording)
    [(wording, _)] = wordings.most_common(1)
    return wording


def _is_fixed(
    arguments: list[Argument], with_noun: int, is_light: bool, background: Background
) -> bool:
    """Whether the arguments of one anchor are stiff enough, and enough this verb's, for an idiom.

    `with_noun` is how often the verb has their noun in that slot, in whatever wording.
    """
    first = arguments[0]
    stiff = sum(1 for argument in arguments if argument.wording)
    ownership = len(arguments) / max(background.phrases[phrase_of(first)], 1)
    if stiff < len(arguments) / 2:
        return False
    if not first.cues & Cue.BARE:
        is_rigid = stiff >= max(_FEWEST_WITH_ARTICLE, _RIGIDITY * with_noun)
        return is_light and is_rigid and ownership >= _OWNERSHIP
    if first.slot == "obj" and len(arguments) < with_noun / 4:
        return False  # The odd headline or list, among ordinary occurrences of the noun.
    if background.is_adverbial(phrase_of(first)):
        return False
    return ownership >= (_OWNERSHIP_BY_LIGHT_VERB if is_light else _OWNERSHIP)
