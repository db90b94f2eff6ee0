"""How the classes of an inventory of supersenses relate to one another."""

from collections.abc import Collection, Sequence

import numpy as np

from lexbuild.methods.nouns.arrays import Matrix
from lexbuild.model.supersenses import FINE, GROUP_OF, GROUPS, SIX

_SHADES = (
    {"act", "event"},
    {"attribute", "state", "feeling"},
    {"cognition", "communication"},
    {"group", "institution"},
)
# What one thing can be at once: a request is made and has a content, a school is built and hires.
# A regular change of meaning is not enough: the act of founding is never the body that it founds.
_FACETS = {
    "act": ("cognition", "communication", "possession", "food"),
    "artifact": ("cognition", "communication", "possession", "institution"),
    "food": ("plant",),
    "institution": ("object",),
}
_GROUPING = np.array([[GROUP_OF[fine] == group for group in GROUPS] for fine in FINE], np.float32)


def identify(names: Collection[str]) -> tuple[str, tuple[str, ...]]:
    """The inventory that a user's class names belong to, and its classes in order."""
    if set(names) == set(SIX):
        return "six", SIX
    if set(names) <= set(FINE) and {GROUP_OF[name] for name in names} >= set(SIX):
        return "fine", FINE
    return "custom", tuple(dict.fromkeys(names))


def finest_of(inventories: Collection[str]) -> str:
    """A user's own inventory counts as finer than the 24, which are finer than the six."""
    return min(inventories, key=("custom", "fine", "six").index)


def grouped(fine: Matrix) -> Matrix:
    """Memberships of the six classes and of `outside`, from those of the 24."""
    return fine @ _GROUPING


def are_akin(first: int, second: int, classes: Sequence[str]) -> bool:
    """Whether two classes are one, or shades of one meaning, as *act* and *event* are."""
    names = {classes[first], classes[second]}
    return first == second or (classes == FINE and any(names <= shades for shades in _SHADES))


def can_be_facets(first: int, second: int, classes: Sequence[str]) -> bool:
    """Whether one thing can be of both classes. Of a user's classes, any two may."""
    one, other = classes[first], classes[second]
    return classes != FINE or one in _FACETS.get(other, ()) or other in _FACETS.get(one, ())
