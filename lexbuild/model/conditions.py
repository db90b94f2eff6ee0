"""What the concordance can be asked of a slot, and how that is written.

obj=porte|fenêtre; subj=[person]; obl:de; no obl:à; *=clé
"""

import re
from typing import NamedTuple

from lexbuild.errors import LexbuildError
from lexbuild.model.collocates import IDIOM
from lexbuild.model.headword import VERB, PartOfSpeech
from lexbuild.model.typed_text import one_line, parse_slot, parse_slot_type, split_items

ANY_SLOT = "*"
_MOST_CONDITIONS = 10
_NOUN_SLOT = re.compile(r"amod|pred|nmod|conj|(?:nmod|acl):[^\s:]+")
_CONDITION = re.compile(
    r"""(?P<absent>no\ )? (?P<slot>[^=\[\]]+)
        (?: = (?P<fillers>[^=\[\]]*) (?:\[ (?P<supersense>[^\[\]]+) \])? )?""",
    re.VERBOSE | re.IGNORECASE,
)


class SlotCondition(NamedTuple):
    """With no filler and no supersense, it only asks that something fills the slot."""

    slot: str = ANY_SLOT
    fillers: tuple[str, ...] = ()
    """Any one of them will do."""
    supersense: str = ""
    absent: bool = False
    """Whether it asks for the lines that have no such thing."""

    def __str__(self) -> str:
        wanted = "|".join(self.fillers)
        if self.supersense:
            wanted += f"[{self.supersense}]"
        written = f"{self.slot}={wanted}" if wanted else self.slot
        return f"no {written}" if self.absent else written


def parse_conditions(typed: str, pos: PartOfSpeech) -> list[SlotCondition]:
    parts = split_items(typed, ";")
    if len(parts) > _MOST_CONDITIONS:
        raise LexbuildError(f"At most {_MOST_CONDITIONS} conditions can be asked together.")
    return [_parse_condition(part, pos) for part in parts]


def _parse_condition(typed: str, pos: PartOfSpeech) -> SlotCondition:
    parts = _CONDITION.fullmatch(typed)
    if parts is None or typed.endswith("="):
        raise LexbuildError(
            f"{typed!r} is not a condition. Write one as obj=porte, subj=[person], obl:de or "
            "no obj, with a semicolon before the next."
        )
    return SlotCondition(
        slot=parse_slot_of(parts["slot"], pos),
        fillers=tuple(split_items(parts["fillers"] or "", "|")),
        supersense=parse_slot_type(parts["supersense"]) if parts["supersense"] else "",
        absent=parts["absent"] is not None,
    )


def parse_slot_of(typed: str, pos: PartOfSpeech) -> str:
    """A slot of a verb or of a noun, or the sign for any slot."""
    slot = one_line(typed).replace(" ", "_")
    if slot == ANY_SLOT:
        return slot
    if pos == VERB:
        return slot if slot == IDIOM else parse_slot(slot)
    if not _NOUN_SLOT.fullmatch(slot):
        raise LexbuildError(
            f"{typed!r} is not a slot of a noun. Those are amod, pred, nmod, nmod:P, acl:P and "
            "conj, where P is a word, as in nmod:de."
        )
    return slot
