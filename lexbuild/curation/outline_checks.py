"""Check and complete the changes that nest senses, and that refer from one to another."""

from lexbuild.curation.idiom_checks import require_plain
from lexbuild.curation.naming import entry_of_sense, find_distinct_senses, find_sense
from lexbuild.curation.open_entry import OpenEntry
from lexbuild.errors import LexbuildError
from lexbuild.model.outline_changes import (
    REFERENCE_KINDS,
    AddReference,
    NestSense,
    RemoveReference,
)
from lexbuild.model.typed_text import parse_choice
from lexbuild.store.entries import read_senses
from lexbuild.store.registry import current_sense


def nest(entry: OpenEntry, change: NestSense) -> NestSense:
    edits = entry.edits
    if change.parent is None:
        sense = find_sense(entry, change.sense)
        if sense not in edits.nesting.parents:
            raise LexbuildError(f"Sense {sense} is not a sub-sense.")
        return NestSense(sense, None)

    sense, parent = find_distinct_senses(entry, [change.sense, change.parent])
    for one in (sense, parent):
        require_plain(entry, one, action="nested")
        if edits.is_rejected(one):
            raise LexbuildError(f"Sense {one} is rejected. Reopen it first.")
    above = edits.nesting.parents.get(parent)
    if above not in (None, sense):
        raise LexbuildError(
            f"Sense {parent} is itself a sub-sense, of {above}, and there are only two levels. "
            f"Choose {above}, or first make {parent} a main sense."
        )
    return NestSense(sense, parent)


def add_reference(entry: OpenEntry, change: AddReference) -> AddReference:
    kind = parse_choice(change.kind.replace("-", " "), REFERENCE_KINDS, "A reference's kind")
    sense = find_sense(entry, change.sense)
    target = _present_id(entry, change.target)
    if target is None:
        raise LexbuildError(f"Sense {change.target} is not in the lexicon at present.")
    if target == sense:
        raise LexbuildError(f"Two of these ids are the same sense, {sense}.")
    if _is_rejected(entry, target):
        raise LexbuildError(f"Sense {target} is rejected. Reopen it first.")
    return AddReference(sense, target, kind)


def remove_reference(entry: OpenEntry, change: RemoveReference) -> RemoveReference:
    """The reference may have been made to a sense that has since been merged into the target."""
    sense = find_sense(entry, change.sense)
    target = _present_id(entry, change.target) or change.target
    sense_edits = entry.edits.senses.get(sense)
    decided = sense_edits.references if sense_edits else {}
    named = [one for one in decided if one == target or _present_id(entry, one) == target]
    if not named:
        raise LexbuildError(f"Sense {sense} has no reference to sense {target}.")
    return RemoveReference(sense, target, former_ids=[one for one in named if one != target])


def _present_id(entry: OpenEntry, sense: int) -> int | None:
    """For a sense of any verb. Those of the entry's own follow the merges of this batch too."""
    entry_of_sense(entry.connection, sense)  # It refuses an id that no sense ever had.
    if entry.edits.resolve(sense) in entry.senses:
        return entry.edits.resolve(sense)
    return current_sense(entry.connection, sense)


def _is_rejected(entry: OpenEntry, sense: int) -> bool:
    if sense in entry.senses:
        return entry.edits.is_rejected(sense)
    return read_senses(entry.connection, [sense])[sense].status == "rejected"
