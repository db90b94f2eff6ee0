"""Valency: from parsed sentences to the frames, slots and examples of verbs and their senses."""

from lexbuild.valency.background import Background
from lexbuild.valency.clause import Argument, Clause
from lexbuild.valency.learning import learn_verb
from lexbuild.valency.reading import read_clauses
from lexbuild.valency.sense import Evidence, SenseFrame, SenseValency, describe_sense
from lexbuild.valency.slots import Filler, Slot
from lexbuild.valency.use import SeKind, Use
from lexbuild.valency.verb import Idiom, Verb, VerbFrame

__all__ = [
    "Argument",
    "Background",
    "Clause",
    "Evidence",
    "Filler",
    "Idiom",
    "SeKind",
    "SenseFrame",
    "SenseValency",
    "Slot",
    "Use",
    "Verb",
    "VerbFrame",
    "describe_sense",
    "learn_verb",
    "read_clauses",
]
