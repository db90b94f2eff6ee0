"""A noun has scores, but a dictionary needs senses. Each is one of the noun's supersenses."""

from typing import NamedTuple

from lexbuild.model.entry import Example, Noun


class NounSense(NamedTuple):
    supersense: str
    gloss: str | None
    examples: list[Example]


def noun_senses(noun: Noun) -> list[NounSense]:
    """One for each supersense that has examples or a gloss.

    A noun with neither gets one sense: the best supersense of the finest inventory.
    """
    names = list(dict.fromkeys([*noun.examples, *noun.glosses]))
    if not names and noun.supersenses:
        finest = max(noun.supersenses.values(), key=len)
        names = [next(iter(finest))]
    return [
        NounSense(name, gloss=noun.glosses.get(name), examples=noun.examples.get(name, []))
        for name in names
    ]
