"""Tell decisions in words."""

from collections.abc import Iterable
from typing import Any

from lexbuild.model import changes
from lexbuild.store.history import Step
from lexbuild.web.typesetting import counted

_DONE_TO_LINES: dict[type, str] = {
    changes.PinExample: "Pinned",
    changes.UnpinExample: "Unpinned",
    changes.BanExample: "Banned",
    changes.UnbanExample: "Unbanned",
    changes.CorrectOccurrence: "Corrected",
}
"""These changes are about one line each, so a step may have hundreds of them."""


def tell_step(step: Step) -> str:
    """All the decisions of a step, in one phrase."""
    first = step.first.change
    if step.kinds == 1 and step.lines > 1 and type(first) in _DONE_TO_LINES:
        return f"{_DONE_TO_LINES[type(first)]} {counted(step.lines, 'line')}"
    told = tell(step.original.change)
    if isinstance(first, changes.Undo):
        action = "Undid" if step.takes_back else "Redid"
        told = f"{action} decision {step.original.decision_id}: {told}"
    if step.decisions > 1:
        told += f", and {counted(step.decisions - 1, 'more decision')}"
    return told


def tell_undoing(step: Step) -> str:
    """What the button that takes a step back is called. It says how far it reaches."""
    action = "Redo" if step.takes_back else "Undo"
    if step.standing == 1:
        return action
    reach = f"{action} {counted(step.standing, 'decision')}"
    if step.entries > 1:
        reach += f" on {counted(step.entries, 'entry', 'entries')}"
    return reach


def tell(change: changes.Change) -> str:
    match change:
        case changes.EditSense():
            return f"Sense № {change.sense}: {_tell_fields(change, but=['sense'])}"
        case changes.MergeSenses():
            return f"Merged sense № {_listed(change.others)} into № {change.sense}"
        case changes.SplitSense():
            lines = counted(len(change.occurrences), "line")
            return f"Split {lines} off sense № {change.sense}, as sense № {change.new_sense}"
        case changes.MoveOccurrences():
            return f"Moved {counted(len(change.occurrences), 'line')} to sense № {change.sense}"
        case changes.AddSense():
            name = change.gloss or change.label
            named = f" “{name}”" if name else ""
            lines = counted(len(change.occurrences), "line")
            return f"Added sense № {change.new_sense}{named}, with {lines}"
        case changes.Redistribute():
            return f"Redistributed the unplaced lines: {len(change.moved_from):,} moved"
        case changes.AddIdiom():
            return f"Added the idiom “{change.form}”, as sense № {change.new_sense}"
        case changes.EditIdiom():
            details = _tell_fields(change, but=["lemma", "idiom", "sense", "new_sense"])
            return f"Idiom “{change.idiom}”: {details}"
        case changes.OrderSenses():
            return f"Ordered the senses № {_listed(change.senses)}"
        case changes.NestSense(parent=None):
            return f"Made sense № {change.sense} a main sense"
        case changes.NestSense():
            return f"Put sense № {change.sense} under № {change.parent}"
        case changes.AddReference():
            return f"Sense № {change.sense}: {change.kind} № {change.target}"
        case changes.RemoveReference():
            return f"Sense № {change.sense}: no reference to № {change.target}"
        case changes.EditFrame():
            details = _tell_fields(change, but=["sense", "frame"])
            return f"Sense № {change.sense}, frame {change.frame}: {details}"
        case changes.EditSlot():
            details = _tell_fields(change, but=["sense", "frame", "slot"])
            return f"Sense № {change.sense}, {change.slot} of {change.frame}: {details}"
        case changes.LinkFrames():
            one = f"{change.frame} of sense № {change.sense}"
            other = f"{change.other_frame} of sense № {change.other_sense}"
            action = f"{change.kind.capitalize()} alternation of" if change.kind else "Unlinked"
            return f"{action} {one} and {other}"
        case changes.PinExample():
            shortened = f", as “{change.text}”" if change.text else ""
            return f"Pinned an example of sense № {change.sense}{shortened}"
        case changes.BanExample():
            return "Banned an example"
        case changes.UnpinExample():
            return "Unpinned an example"
        case changes.UnbanExample():
            return "Unbanned an example"
        case changes.WriteExample():
            return f"Wrote an example of sense № {change.sense}: “{change.text}”"
        case changes.CorrectOccurrence():
            return f"Corrected a line: {_tell_fields(change, but=['occurrence'])}"
        case changes.SetSupersenses():
            return f"Set the supersenses to {_listed(change.supersenses) or 'those of the build'}"
        case changes.GlossNoun():
            return f"Sense {change.supersense}: {_tell_field('gloss', change.gloss)}"
        case changes.ConfirmLink():
            return f"Linked sense № {change.sense} to {change.dictionary} {change.outside_id}"
        case changes.RefuseLink():
            refused = change.outside_id or "every sense"
            return f"Sense № {change.sense}: refused {refused} of {change.dictionary}"
        case changes.EditEntry():
            return f"Entry: {_tell_fields(change, but=['lemma', 'pos'])}"
        case changes.Undo():
            return f"Undid decision {change.decision}"


def _tell_fields(change: changes.Change, but: list[str]) -> str:
    """Each field that the change sets, under the name that readers know it by."""
    wording = {field.name: field.title.lower() for field in changes.SENSE_FIELDS}
    wording["is_verb"] = "a verb"
    told = []
    for name, value in changes.to_json(change).items():
        if name in but:
            continue
        if isinstance(value, dict):
            told += [_tell_field(slot, filling) for slot, filling in value.items()]
        else:
            told.append(_tell_field(wording.get(name, name), value))
    return "; ".join(told)


def _tell_field(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return name if value else f"not {name}"
    if not value:
        return f"no {name}"
    if isinstance(value, str):
        return f"{name} “{value}”"
    return f"{name} {_listed(value)}"


def _listed(items: Iterable[object]) -> str:
    return ", ".join(str(item) for item in items)
