"""What the formats say about each record, under the names of the SQL views' columns."""

from collections.abc import Iterable
from typing import Any

from lexbuild.exchange.ids import alternant_id
from lexbuild.exchange.sense_fields import further_values
from lexbuild.model.entry import Example, Frame, Sense, SenseFrame, Slot, Verb

Facts = dict[str, Any]

_SENSE_FACTS = (
    "rank",
    "number",
    "label",
    "form",
    "reflexive",
    "registers",
    "domains",
    "status",
    "share",
    "sample_size",
    "confidence",
    "outside_id",
    "idiom_kind",
    "idiom_frequency",
)
_FRAME_FACTS = ("frame", "idiom", "frequency", "share", "voices", "auxiliary", "mood")
_SLOT_FACTS = (
    "role",
    "function",
    "pronominalisation",
    "realisations",
    "control",
    "optional",
    "prepositions",
)
_EXAMPLE_FACTS = ("start", "end", "corpus", "document", "occurrence_id", "pinned")


def sense_facts(sense: Sense) -> Facts:
    """All but the gloss, which is a definition in every format, and the private fields."""
    further = {field.name: value for field, value in further_values(sense).items()}
    return _pick(sense, _SENSE_FACTS) | further


def frame_facts(frame: Frame) -> Facts:
    facts = _pick(frame, _FRAME_FACTS)
    if isinstance(frame, SenseFrame):
        facts |= _pick(frame, ["pattern"])
        if frame.alternations:
            facts["alternation"] = [
                f"{link.kind}: {alternant_id(link)}" for link in frame.alternations
            ]
    return facts


def slot_facts(slot: Slot) -> Facts:
    return _pick(slot, _SLOT_FACTS)


def example_facts(example: Example) -> Facts:
    return _pick(example, _EXAMPLE_FACTS)


def all_examples(sense: Sense) -> list[Example]:
    examples = list(sense.examples)
    for frame in sense.frames:
        examples += frame.examples
    return examples


def sampled_count(sense: Sense) -> int:
    """How many of the verb's sampled occurrences have this sense."""
    return round(sense.share * sense.sample_size)


def citation(example: Example) -> str:
    return f"{example.corpus}: {example.document}"


def around_headword(example: Example) -> tuple[str, str, str]:
    text = example.sentence
    return text[: example.start], text[example.start : example.end], text[example.end :]


def sub_senses(verb: Verb, parent: Sense | None) -> list[Sense]:
    """Those that are directly under a sense. Under None are the verb's main senses."""
    parent_id = parent.id if parent else None
    return [sense for sense in verb.senses if sense.parent_id == parent_id]


def _pick(record: object, names: Iterable[str]) -> Facts:
    """Empty fields are left out."""
    values = {name: getattr(record, name) for name in names}
    return {name: value for name, value in values.items() if value not in (None, "", {}, [])}
