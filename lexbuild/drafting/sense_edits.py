"""What editors have decided about one sense, and what becomes of that when two senses merge."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lexbuild.drafting.frame_edits import FrameEdits
from lexbuild.drafting.link_verdicts import LinkVerdicts
from lexbuild.model.changes import SENSE_FIELDS
from lexbuild.model.frames import FrameKey
from lexbuild.model.sense_texts import field_text


@dataclass
class SenseEdits:
    id: int
    added: bool = False
    """Whether an editor made the sense."""
    status: str | None = None
    written: dict[str, Any] = field(default_factory=dict)
    """By name, the fields of the sense that editors have filled in: its gloss, label and so on."""
    seen_label: str | None = None
    """The label that the build gave it when an editor last decided something about it."""
    frames: dict[FrameKey, FrameEdits] = field(default_factory=dict)
    absorbed: set[int] = field(default_factory=set)
    """The senses that were merged into it."""
    references: dict[int, str] = field(default_factory=dict)
    """The kind of each, by the id that its target had then, with the latest last."""
    translations: dict[str, list[str]] = field(default_factory=dict)
    own_fields: dict[str, str | list[str]] = field(default_factory=dict)
    """Those that the project declares."""
    links: dict[str, LinkVerdicts] = field(default_factory=dict)
    """By the name of the dictionary."""

    @property
    def has_writing(self) -> bool:
        if self.written or self.references or self.translations or self.own_fields:
            return True
        return any(frame.is_kept for frame in self.frames.values())

    def write(self, name: str, value: str | Sequence[str] | None) -> None:
        """None leaves a field as it is, and an empty value clears it."""
        if value:
            self.written[name] = value if isinstance(value, str) else list(value)
        elif value is not None:
            self.written.pop(name, None)

    def frame(self, key: FrameKey) -> FrameEdits:
        return self.frames.setdefault(key, FrameEdits())

    def split_frames(self, new: "SenseEdits", by_frame: str | None) -> None:
        """A frame that a sense is split by takes its edits along. The others leave a copy."""
        for key, edits in self.frames.items():
            if key.frame != by_frame:
                if not edits.spared:
                    new.frames[key] = edits.for_a_sense_split_off()
            else:
                self.frames[key] = edits.for_a_sense_split_off()
                new.frames[key] = edits
                if edits.is_rejected:  # It was out of place in the old sense only.
                    edits.accepted, edits.spared = None, set()

    def refer(self, target: int, kind: str) -> None:
        self.forget_references([target])
        self.references[target] = kind

    def forget_references(self, targets: Iterable[int]) -> None:
        for target in targets:
            self.references.pop(target, None)

    def translate(self, by_language: Mapping[str, Sequence[str]]) -> None:
        """An empty list clears a language."""
        for language, translations in by_language.items():
            if translations:
                self.translations[language] = list(translations)
            else:
                self.translations.pop(language, None)

    def fill_fields(self, values: Mapping[str, str | Sequence[str]]) -> None:
        """An empty value clears a field."""
        for name, value in values.items():
            if value:
                self.own_fields[name] = value if isinstance(value, str) else list(value)
            else:
                self.own_fields.pop(name, None)

    def rename_idiom(self, old: str, new: str) -> None:
        for key in list(self.frames):
            if key.idiom == old:
                self.frames[key._replace(idiom=new)] = self.frames.pop(key)

    def absorb(self, other: "SenseEdits") -> None:
        """Merge another sense in. What was written for it and finds no place goes into the note."""
        notes = [self.written.get("note"), other.written.get("note")]
        notes += self._absorb_fields(other)
        notes += self._absorb_own_fields(other)
        notes += self._absorb_frames(other)
        self.write("note", "\n".join(note for note in notes if note))
        if self.status == "rejected" and other.status == "approved":
            self.status = "approved"
        for language, theirs in other.translations.items():
            self.translations[language] = _united(self.translations.get(language, []), theirs)
        for target, kind in other.references.items():
            self.references.setdefault(target, kind)
        for dictionary, verdicts in other.links.items():
            self.links.setdefault(dictionary, LinkVerdicts()).absorb(verdicts)
        self.absorbed |= {other.id, *other.absorbed}

    def _absorb_fields(self, other: "SenseEdits") -> list[str]:
        """Returns a note for each text that gives way to this sense's own."""
        notes = []
        # A credit goes where its gloss goes.
        own_gloss = self.written.get("gloss")
        keeps_own_gloss = own_gloss is not None and own_gloss != other.written.get("gloss")
        for name in [*(declared.name for declared in SENSE_FIELDS), "outside_id"]:
            if name == "note" or name not in other.written:
                continue
            theirs = other.written[name]
            if name == "gloss_source" and keeps_own_gloss:
                notes.append(f"The source of the gloss of sense {other.id}: {theirs}")
                continue
            own = self.written.setdefault(name, theirs)
            if isinstance(own, list):
                self.written[name] = _united(own, theirs)
            elif own != theirs:
                notes.append(f"The {name.replace('_', ' ')} of sense {other.id}: {theirs}")
        return notes

    def _absorb_own_fields(self, other: "SenseEdits") -> list[str]:
        """Returns a note for each text that gives way to this sense's own."""
        notes = []
        for name, theirs in other.own_fields.items():
            own = self.own_fields.setdefault(name, theirs)
            if isinstance(own, list) and isinstance(theirs, list):
                self.own_fields[name] = _united(own, theirs)
            elif own != theirs:
                notes.append(f"The {name} of sense {other.id}: {field_text(theirs)}")
        return notes

    def _absorb_frames(self, other: "SenseEdits") -> list[str]:
        """Returns a note for each pattern or fact that gives way to this sense's own."""
        self._confine_rejections(other)
        other._confine_rejections(self)
        notes = []
        for key, theirs in other.frames.items():
            own = self.frames.setdefault(key, theirs)
            for fact in own.absorb(theirs):
                notes.append(f"In {key.frame} of sense {other.id}: {fact}")
            if theirs.pattern and theirs.pattern != own.pattern:
                notes.append(f"A pattern of sense {other.id}: {theirs.pattern}")
        return notes

    def _confine_rejections(self, other: "SenseEdits") -> None:
        """To reject a frame of this sense said nothing about the other's."""
        for key, frame in self.frames.items():
            rejected_too = key in other.frames and other.frames[key].is_rejected
            if frame.is_rejected and not rejected_too:
                frame.spared |= {other.id, *other.absorbed}


def _united(own: list[str], theirs: list[str]) -> list[str]:
    return list(dict.fromkeys([*own, *theirs]))
