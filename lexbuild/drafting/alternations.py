"""The links that editors have made between a verb's frames, through merges and splits."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from lexbuild.model.entry import Alternation, Sense
from lexbuild.model.frame_changes import LinkFrames
from lexbuild.model.frames import FrameKey


class LinkEnd(NamedTuple):
    sense: int
    key: FrameKey


def ends_of(change: LinkFrames) -> tuple[LinkEnd, LinkEnd]:
    assert change.frame and change.other_frame, "the log names both frames"
    return (
        LinkEnd(change.sense, FrameKey(change.frame, change.idiom)),
        LinkEnd(change.other_sense, FrameKey(change.other_frame, change.other_idiom)),
    )


class Alternations:
    def __init__(self) -> None:
        self.kinds: dict[frozenset[LinkEnd], str] = {}

    def link(self, one: LinkEnd, other: LinkEnd, kind: str) -> None:
        """An empty kind takes the link away."""
        if kind:
            self.kinds[frozenset([one, other])] = kind
        else:
            self.kinds.pop(frozenset([one, other]), None)

    def move(self, leaves: Callable[[LinkEnd], bool], to_sense: int) -> None:
        """Follow some frames into another sense."""
        self.kinds = {
            frozenset(end._replace(sense=to_sense) if leaves(end) else end for end in ends): kind
            for ends, kind in self.kinds.items()
        }

    def rename_idiom(self, old: str, new: str) -> None:
        def renamed(end: LinkEnd) -> LinkEnd:
            return LinkEnd(end.sense, FrameKey(end.key.frame, new)) if end.key.idiom == old else end

        self.kinds = {frozenset(map(renamed, ends)): kind for ends, kind in self.kinds.items()}

    def add_to(self, senses: Sequence[Sense]) -> list[Sense]:
        """A link shows only while the entry has both of its frames."""
        if not self.kinds:
            return list(senses)
        links: dict[LinkEnd, list[Alternation]] = {
            LinkEnd(sense.id, frame.key): [] for sense in senses for frame in sense.frames
        }
        for ends, kind in self.kinds.items():
            if len(ends) == 2 and ends <= links.keys():
                one, other = ends
                links[one].append(_leading_to(other, kind))
                links[other].append(_leading_to(one, kind))
        return [_with_links(sense, links) for sense in senses]


def _leading_to(end: LinkEnd, kind: str) -> Alternation:
    return Alternation(
        kind=kind, other_sense_id=end.sense, other_frame=end.key.frame, other_idiom=end.key.idiom
    )


def _with_links(sense: Sense, links: Mapping[LinkEnd, list[Alternation]]) -> Sense:
    frames = [
        replace(frame, alternations=links[LinkEnd(sense.id, frame.key)]) for frame in sense.frames
    ]
    return replace(sense, frames=frames)
