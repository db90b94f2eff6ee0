"""Set an entry as a page of a dictionary."""

import shutil
import sys
import textwrap
from collections.abc import Iterator, Mapping, Sequence

from typer import style

from lexbuild.model.entry import (
    Entry,
    Example,
    Noun,
    Sense,
    SenseFrame,
    Slot,
    Verb,
    VerbFrame,
    telling_first,
)
from lexbuild.model.noun_senses import noun_senses
from lexbuild.model.sense_texts import field_text, label_lists, remarks, translations_text

_NARROWEST = 40
_WIDEST = 110
_FRAMES = 3
_LEAST_FRAME_SHARE = 0.08
_FILLERS = 6
_TYPES = 3
_NOUN_EXAMPLES = 2
_LEAST_SCORE = 0.1
_BAR = 20
# How far each part of an entry is indented.
_UNDER_ENTRY = 2
_UNDER_SENSE = 5
_UNDER_FRAME = 7


def print_entries(entries: Sequence[Entry], full: bool = False) -> None:
    for entry in entries:
        print(entry_text(entry, full), end="\n\n")


def entry_text(entry: Entry, full: bool = False) -> str:
    """With `full`, it has every frame and example, and all that is known of the slots."""
    setter = _TextSetter(full)
    lines = setter.verb(entry) if isinstance(entry, Verb) else setter.noun(entry)
    return "\n".join(lines)


class _TextSetter:
    """Gives the lines of an entry, wrapped to the width of the terminal."""

    def __init__(self, full: bool) -> None:
        self.full = full
        columns = shutil.get_terminal_size(fallback=(_WIDEST, 0)).columns
        self.width = max(_NARROWEST, min(_WIDEST, columns))

    def verb(self, verb: Verb) -> Iterator[str]:
        yield from self._heading(verb)
        shares = {frame.frame: frame.share for frame in verb.frames if not frame.idiom}
        if shares:
            yield self._wrap(_UNDER_ENTRY, f"frames: {_shares(shares)}")
        for sense in verb.senses:
            yield ""
            yield from self._sense(verb, sense)
        idioms = _idioms(verb)
        if idioms:
            yield ""
            yield self._wrap(_UNDER_ENTRY, f"idioms: {', '.join(idioms)}")

    def noun(self, noun: Noun) -> Iterator[str]:
        yield from self._heading(noun)
        for name, score in noun.signature.items():
            label = name if name == "outside" else name.upper()
            bar = "█" * round(score * _BAR)
            yield f"  {label:8}{score:5.2f} {bar}".rstrip()
        for inventory, scores in noun.supersenses.items():
            is_signature = all(name.lower() in noun.signature for name in scores)
            strong = [
                f"{name} {score:.2f}" for name, score in scores.items() if score >= _LEAST_SCORE
            ]
            if strong and not is_signature:
                yield self._wrap(_UNDER_ENTRY, f"{inventory}: {', '.join(strong)}")
        for sense in noun_senses(noun):
            if sense.gloss or sense.examples:
                yield f"  {_bold(sense.supersense)}"
            if sense.gloss:
                yield self._wrap(_UNDER_SENSE, sense.gloss)
            yield from self._examples(_UNDER_SENSE, sense.examples, count=_NOUN_EXAMPLES)

    def _heading(self, entry: Entry) -> Iterator[str]:
        counts = f"{_count(entry.frequency, 'occurrence')} in {_count(entry.documents, 'document')}"
        heading = f"{_bold(entry.lemma)}  {entry.pos.lower()}, {counts}"
        if entry.version:
            status = None if entry.status == "new" else entry.status
            heading += f"   ({_joined([status, entry.assignee, f'version {entry.version}'])})"
        yield heading
        if entry.note:
            yield self._wrap(_UNDER_ENTRY, f"note: {entry.note}")

    def _sense(self, verb: Verb, sense: Sense) -> Iterator[str]:
        name = sense.label
        if sense.form != verb.lemma and sense.form not in sense.label:
            name = f"{sense.form}: {sense.label}"
        title = _bold(f"{sense.number}. {name}")
        facts = f"{sense.share:.0%} of {sense.sample_size}, confidence {sense.confidence:.2f}"
        yield f"  {title}   {facts}, sense {sense.id}"

        marks = [None if sense.status == "induced" else sense.status, sense.flag]
        for labels in label_lists(sense):
            marks += labels
        if any(marks):
            yield self._wrap(_UNDER_SENSE, f"({_joined(marks)})")
        if sense.gloss:
            yield self._wrap(_UNDER_SENSE, sense.gloss)
        for remark in remarks(sense):
            yield self._wrap(_UNDER_SENSE, f"{remark.title.lower()}: {remark.text}")
        for name, value in sense.fields.items():
            yield self._wrap(_UNDER_SENSE, f"{name}: {field_text(value)}")
        for language, translations in sense.translations.items():
            yield self._wrap(_UNDER_SENSE, f"in {language}: {translations_text(translations)}")
        for target in sense.references:
            named = f"{target.form} {target.number} (sense {target.sense_id})"
            yield self._wrap(_UNDER_SENSE, f"{target.kind}: {named}")
        for frame in self._frames_to_show(sense):
            yield from self._frame(frame)
        yield from self._examples(_UNDER_SENSE, sense.examples)

    def _frames_to_show(self, sense: Sense) -> list[SenseFrame]:
        if self.full or sense.version:  # What an editor has worked on is shown whole.
            return sense.frames
        main = [frame for frame in sense.frames[:_FRAMES] if frame.share >= _LEAST_FRAME_SHARE]
        return main or sense.frames[:1]

    def _frame(self, frame: SenseFrame) -> Iterator[str]:
        facts: list[str | None] = [f"{frame.frame} {frame.share:.0%}"]
        if self.full:
            if frame.auxiliary:
                facts.append(f"auxiliary {frame.auxiliary}")
            facts.append(frame.mood)
            facts.extend(frame.voices)
        yield self._wrap(_UNDER_SENSE, f"{frame.pattern}   {_joined(facts)}")
        for slot in frame.slots:
            description = self._slot(slot)
            if description:
                yield self._wrap(_UNDER_FRAME, f"{slot.name}: {description}")
        yield from self._examples(_UNDER_FRAME, frame.examples)

    def _slot(self, slot: Slot) -> str:
        fillers = ", ".join(filler.lemma for filler in telling_first(slot.fillers)[:_FILLERS])
        if not self.full:
            return fillers
        types = _shares(dict(list(slot.supersenses.items())[:_TYPES]))
        facts = [slot.function, slot.pronominalisation]
        if slot.optional:
            facts.append("optional")
        if slot.control:
            facts.append(f"controlled by {slot.control}")
        return _joined([fillers, types, _joined(facts)], separator="; ")

    def _examples(self, indent: int, examples: Sequence[Example], count: int = 1) -> Iterator[str]:
        shown = examples if self.full else examples[:count]
        for example in shown:
            yield self._wrap(indent, f"« {example.sentence} » ({example.document})")

    def _wrap(self, indent: int, text: str) -> str:
        margin = " " * indent
        return textwrap.fill(
            text,
            self.width,
            initial_indent=margin,
            subsequent_indent=margin + "  ",
            break_on_hyphens=False,
        )


def _idioms(verb: Verb) -> list[str]:
    """Each idiom, with its frequency and its commonest frame."""
    by_idiom: dict[str, list[VerbFrame]] = {}
    for frame in verb.frames:
        if frame.idiom:
            by_idiom.setdefault(frame.idiom, []).append(frame)
    described = []
    for idiom, frames in by_idiom.items():
        frequency = sum(frame.frequency for frame in frames)
        described.append(f"{idiom} ({frequency:,}; {frames[0].frame})")
    return described


def _joined(parts: Sequence[str | None], separator: str = ", ") -> str:
    """Join the parts that are not empty."""
    return separator.join(part for part in parts if part)


def _bold(text: str) -> str:
    return style(text, bold=True) if sys.stdout.isatty() else text


def _shares(shares: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {share:.0%}" for name, share in shares.items())


def _count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
