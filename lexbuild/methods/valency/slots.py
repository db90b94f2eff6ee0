"""Describe one slot of a sense's frame."""

from collections import Counter
from collections.abc import Mapping, Sequence

from lexbuild.languages.generic.grammar import Grammar
from lexbuild.methods.valency.facts import usual
from lexbuild.model.arguments import Argument, Cue
from lexbuild.model.association import log_dice
from lexbuild.model.entry import Filler, Slot
from lexbuild.model.supersenses import ANIMATE

_PLACES = ("artifact", "object", "body", "part", "plant", "substance")
_MATTERS = ("body", "plant", "substance", "food", "animal")
"""After *de*, these are what something is done with or made of, and not where it comes from."""
_MANNERS = ("attribute", "feeling")


def describe_slot(
    name: str,
    arguments: Sequence[Argument],
    grammar: Grammar,
    frequencies: Mapping[str, int],
    scale: float,
) -> Slot:
    """`scale` is how many occurrences in the corpus each of these arguments stands for."""
    spoken = [argument for argument in arguments if argument.realisation != "unspoken"]
    types = _types(arguments)
    prepositions = Counter(preposition_of(argument) for argument in spoken)
    del prepositions[""]
    return Slot(
        name=name,
        function=_function(name, spoken, grammar),
        pronominalisation=_pronominalisation(name, spoken, grammar),
        realisations=dict(Counter(_realisation(argument) for argument in spoken).most_common()),
        control=_control(name, spoken),
        prepositions=dict(prepositions.most_common()),
        supersenses={name: count / types.total() for name, count in types.most_common()},
        fillers=_rank_fillers(spoken, frequencies, scale),
    )


def _pronominalisation(name: str, arguments: Sequence[Argument], grammar: Grammar) -> str | None:
    """The pronouns that usually stand for an oblique, such as `lui, y`."""
    if not name.startswith("obl"):
        return None
    pronouns = Counter(
        _pronoun(argument, grammar) for argument in arguments if _shows_pronoun(argument)
    )
    return ", ".join(usual(pronouns)) or None


def _control(name: str, arguments: Sequence[Argument]) -> str | None:
    """The slot that usually supplies the subject of an infinitive."""
    if not name.startswith("xcomp"):
        return None
    controllers = usual(Counter(argument.marker for argument in arguments if argument.marker))
    return controllers[0] if controllers else None


def _types(arguments: Sequence[Argument]) -> Counter[str]:
    """None where most nouns are untyped: the few pronouns and dates would pass for the whole."""
    types = Counter(argument.supersense for argument in arguments if argument.supersense)
    untyped = sum(a.realisation == "noun" and not a.supersense for a in arguments)
    return types if types.total() >= untyped / 2 else Counter()


def preposition_of(argument: Argument) -> str:
    if argument.slot == "attr":
        return argument.marker
    kind, _, word = argument.slot.partition(":")
    return word.replace("_", " ") if kind != "prt" else ""


def names_places(arguments: Sequence[Argument]) -> bool:
    """Whether most fillers that say anything are places, or things that can serve as one."""
    telling = [a for a in arguments if a.supersense or a.realisation in ("noun", "name")]
    places = sum(
        a.supersense in _PLACES or (a.realisation == "name" and not a.supersense) for a in telling
    )
    return places > 0 and places >= 0.4 * len(telling)


def _function(name: str, arguments: Sequence[Argument], grammar: Grammar) -> str | None:
    """What an oblique or an indirect object does. Other slots have no function to tell."""
    if name == "iobj":
        return "dative"
    if not name.startswith("obl"):
        return None
    types = _types(arguments)

    def share(*supersenses: str) -> float:
        return sum(types[supersense] for supersense in supersenses) / max(types.total(), 1)

    preposition = name.partition(":")[2]
    if preposition == grammar.dative:
        people = Counter(a.realisation for a in arguments if a.supersense == "person")
        stressed = people["pronoun"] if grammar.clitics else 0
        clitics = people["clitic"] > max(stressed, len(arguments) / 10)
        if clitics or (share(*ANIMATE) >= 0.5 and not stressed and not names_places(arguments)):
            return "dative"
    if share("quantity", "time") >= 0.5:
        return "measure"
    alternates = len({argument.slot for argument in arguments}) > 1
    if preposition in grammar.locative and (alternates or names_places(arguments)):
        return "locative"
    if preposition in grammar.source and names_places(arguments) and share(*_MATTERS) < 0.4:
        return "source"
    bare = sum(bool(argument.cues & Cue.BARE) for argument in arguments) > len(arguments) / 2
    return "manner" if bare and share(*_MANNERS) >= 0.5 else "other"


def _shows_pronoun(argument: Argument) -> bool:
    return bool(argument.marker) and argument.realisation in ("clitic", "pronoun")


def _pronoun(argument: Argument, grammar: Grammar) -> str:
    if argument.supersense != "person" or not grammar.cited_pronoun:
        return argument.marker
    if argument.realisation == "clitic":
        return grammar.cited_pronoun
    return f"{preposition_of(argument)} {grammar.cited_pronoun}"


def _realisation(argument: Argument) -> str:
    """A clause goes by its conjunction, such as *que*."""
    if argument.realisation == "clause" and argument.marker:
        return argument.marker
    return argument.realisation


def _rank_fillers(
    arguments: Sequence[Argument], frequencies: Mapping[str, int], scale: float
) -> list[Filler]:
    counts = Counter(argument.filler for argument in arguments if argument.has_listed_filler)
    in_slot = len(arguments) * scale
    fillers = []
    for lemma, count in counts.items():
        # One sighting in a sample is no sign of others in the corpus.
        together = 1 + (count - 1) * scale
        # Names and adjectives are not counted: suppose them as common as the slot.
        score = log_dice(together, in_slot, alone=frequencies.get(lemma, in_slot))
        fillers.append(Filler(lemma=lemma, frequency=count, log_dice=score))
    fillers.sort(key=lambda filler: (-filler.log_dice, filler.lemma))
    return fillers
