"""A verb's idioms, as whoever presents an entry needs them."""

from collections.abc import Iterable
from typing import NamedTuple

from lexbuild.model.entry import Sense, Verb, VerbFrame


class Subentry(NamedTuple):
    form: str
    kind: str
    frequency: int
    """In the whole corpus."""
    frames: list[VerbFrame]
    sense: Sense | None
    """None until an editor works on it. Till then, its lines are in the verb's plain senses."""


def plain_senses(verb: Verb) -> list[Sense]:
    return [sense for sense in verb.senses if not sense.idiom_kind]


def idiom_ids(senses: Iterable[Sense]) -> set[int]:
    return {sense.id for sense in senses if sense.idiom_kind}


def subentries(verb: Verb) -> list[Subentry]:
    """Those that editors have worked on, in their order, and then the others by frequency."""
    frames_by_form: dict[str, list[VerbFrame]] = {}
    for frame in verb.frames:
        if frame.idiom:
            frames_by_form.setdefault(frame.idiom, []).append(frame)

    edited = []
    for sense in verb.senses:
        if sense.idiom_kind:
            frames = frames_by_form.pop(sense.form, [])
            frequency = sense.idiom_frequency or 0
            edited.append(Subentry(sense.form, sense.idiom_kind, frequency, frames, sense))
    induced = []
    for form, frames in frames_by_form.items():
        frequency = sum(frame.frequency for frame in frames)
        induced.append(Subentry(form, frames[0].idiom_kind or "idiom", frequency, frames, None))
    return edited + sorted(induced, key=lambda subentry: -subentry.frequency)
