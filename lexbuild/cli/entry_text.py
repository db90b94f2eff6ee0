"""Set an entry as a page of a dictionary."""

import shutil
import sys
import textwrap
from collections.abc import Iterator, Mapping, Sequence

from typer import style

from lexbuild.languages import Language, load_language
from lexbuild.methods.valency.pattern import group_pattern
from lexbuild.model.dictionaries import SenseLink
from lexbuild.model.entry import (
    Entry,
    Example,
    Noun,
    Sense,
    Slot,
    Verb,
    telling_first,
)
from lexbuild.model.frame_groups import FrameGroup, alternation_texts, group_frames, main_groups
from lexbuild.model.noun_senses import noun_senses
from lexbuild.model.sense_texts import field_text, label_lists, remarks, translations_text
from lexbuild.model.subentries import subentries

_NARROWEST = 40
_WIDEST = 110
_FILLERS = 6
_TYPES = 3
_NOUN_EXAMPLES = 2
_LEAST_SCORE = 0.1
_BAR = 20
# How far each part of an entry is indented.
_UNDER_ENTRY = 2
_UNDER_SENSE = 5
_UNDER_FRAME = 7


LinksBySense = Mapping[int, Sequence[SenseLink]]


def print_entries(
    entries: Sequence[Entry], language: str, full: bool = False, links: LinksBySense | None = None
) -> None:
    for entry in entries:
        print(entry_text(entry, language, full, links), end="\n\n")


def entry_text(
    entry: Entry, language: str, full: bool = False, links: LinksBySense | None = None
) -> str:
    """With `full`, it has every frame and example, and all that is known of the slots."""
    setter = _TextSetter(load_language(language), full, links or {})
    lines = setter.verb(entry) if isinstance(entry, Verb) else setter.noun(entry)
    return "\n".join(lines)


class _TextSetter:
    """Gives the lines of an entry, wrapped to the width of the terminal."""

    def __init__(self, language: Language, full: bool, links: LinksBySense) -> None:
        self.language = language
        self.full = full
        self.links = links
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
        facts = f"{sense.share:.0%} of {sense.sample_size}"
        if sense.idiom_kind:
            title = _bold(f"{sense.number} {name}")
            facts = f"{sense.idiom_kind}, {_count(sense.idiom_frequency or 0, 'line')}, {facts}"
        else:
            title = _bold(f"{sense.number}. {name}")
            facts += f", confidence {sense.confidence:.2f}"
        yield f"  {title}   {facts}, sense {sense.id}"

        marks = [None if sense.status == "induced" else sense.status, sense.flag]
        for labels in label_lists(sense):
            marks += labels
        if any(marks):
            yield self._wrap(_UNDER_SENSE, f"({_joined(marks)})")
        if sense.gloss:
            yield self._wrap(_UNDER_SENSE, sense.gloss)
        for link in self.links.get(sense.id, ()):
            if self.full or link.confirmed or link.rank == 1:
                yield self._wrap(_UNDER_SENSE, _link(link, sense))
        for remark in remarks(sense):
            yield self._wrap(_UNDER_SENSE, f"{remark.title.lower()}: {remark.text}")
        for name, value in sense.fields.items():
            yield self._wrap(_UNDER_SENSE, f"{name}: {field_text(value)}")
        for language, translations in sense.translations.items():
            yield self._wrap(_UNDER_SENSE, f"in {language}: {translations_text(translations)}")
        for target in sense.references:
            named = f"{target.form} {target.number} (sense {target.sense_id})"
            yield self._wrap(_UNDER_SENSE, f"{target.kind}: {named}")
        groups = group_frames(sense.frames)
        is_shown_whole = self.full or sense.version  # As is any that an editor has worked on.
        for group in groups if is_shown_whole else main_groups(groups):
            yield from self._group(verb, group)
        yield from self._examples(_UNDER_SENSE, sense.examples)

    def _group(self, verb: Verb, group: FrameGroup) -> Iterator[str]:
        facts: list[str | None] = [f"{frame.frame} {frame.share:.0%}" for frame in group.frames]
        if self.full or group.corrected - {"pattern"}:
            if group.auxiliary:
                facts.append(f"auxiliary {group.auxiliary}")
            facts.append(group.mood)
            facts.extend(group.voices)
        pattern = group_pattern(verb.lemma, group, self.language)
        yield self._wrap(_UNDER_SENSE, f"{pattern}   {_joined(facts)}")
        for slot in group.slots:
            description = self._slot(slot, group.is_optional(slot.name))
            if description:
                yield self._wrap(_UNDER_FRAME, f"{slot.name}: {description}")
        for text in alternation_texts(verb, group):
            yield self._wrap(_UNDER_FRAME, text)
        yield from self._examples(_UNDER_FRAME, group.examples)

    def _slot(self, slot: Slot, is_optional: bool) -> str:
        fillers = ", ".join(filler.lemma for filler in telling_first(slot.fillers)[:_FILLERS])
        if not (self.full or slot.corrected):
            return fillers
        if "supersenses" in slot.corrected:
            types = ", ".join(slot.supersenses)
        else:
            types = _shares(dict(list(slot.supersenses.items())[:_TYPES]))
        facts = [slot.role, slot.function, slot.pronominalisation]
        if is_optional:
            facts.append("optional")
        if slot.control:
            facts.append(f"controlled by {slot.control}")
        return _joined([fillers, types, _joined(facts)], separator="; ")

    def _examples(self, indent: int, examples: Sequence[Example], count: int = 1) -> Iterator[str]:
        shown = examples if self.full else examples[:count]
        for example in shown:
            source = _joined([example.document, example.occurrence_id if self.full else None])
            yield self._wrap(indent, f"« {example.sentence} » ({source})")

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
    """Each idiom that is no sense yet, with its frequency and its commonest frame."""
    return [
        f"{idiom.form} ({idiom.frequency:,}; {idiom.frames[0].frame})"
        for idiom in subentries(verb)
        if idiom.sense is None
    ]


def _link(link: SenseLink, sense: Sense) -> str:
    verdict = "confirmed" if link.confirmed else f"suggested, {link.score:.2f}"
    source = f"{link.dictionary} {link.outside_id} ({verdict})"
    return source if link.gloss in (None, sense.gloss) else f"{source}: {link.gloss}"


def _joined(parts: Sequence[str | None], separator: str = ", ") -> str:
    """Join the parts that are not empty."""
    return separator.join(part for part in parts if part)


def _bold(text: str) -> str:
    return style(text, bold=True) if sys.stdout.isatty() else text


def _shares(shares: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {share:.0%}" for name, share in shares.items())


def _count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
