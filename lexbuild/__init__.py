"""Turn corpora into a valency and supersense lexicon."""

from importlib import import_module
from typing import TYPE_CHECKING

from lexbuild.errors import Held, LexbuildError

if TYPE_CHECKING:
    from lexbuild.api import Lexicon
    from lexbuild.model.entry import (
        CrossReference,
        Entry,
        Example,
        Filler,
        Frame,
        Noun,
        Sense,
        SenseFrame,
        Slot,
        Verb,
        VerbFrame,
    )

__all__ = [
    "CrossReference",
    "Entry",
    "Example",
    "Filler",
    "Frame",
    "Held",
    "LexbuildError",
    "Lexicon",
    "Noun",
    "Sense",
    "SenseFrame",
    "Slot",
    "Verb",
    "VerbFrame",
]


def __getattr__(name: str) -> object:
    """On first use, since workers and the methods have no need of the database's libraries."""
    if name not in __all__:
        raise AttributeError(f"module 'lexbuild' has no attribute {name!r}")
    module = "lexbuild.api" if name == "Lexicon" else "lexbuild.model.entry"
    return getattr(import_module(module), name)
