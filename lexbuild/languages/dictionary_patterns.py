"""Word a sense's frames as a dictionary prints them: *qqn compte sur qqn/qqch*."""

from functools import partial
from typing import NamedTuple

from lexbuild.languages.generic import Language
from lexbuild.languages.pattern_layout import NOMINAL, lay_out_group
from lexbuild.model.entry import Sense, Slot
from lexbuild.model.frame_groups import COMMON, FrameGroup, animate_share, group_frames


class DictionaryPattern(NamedTuple):
    text: str
    group: FrameGroup
    """The frames that it stands for, with their examples and their share of the sense."""


class _Placeholders(NamedTuple):
    somebody: str
    something: str
    infinitive: str
    gerund: str
    question: str
    quotation: str = "« … »"


_PLACEHOLDERS = {
    "fr": _Placeholders("qqn", "qqch", "faire qqch", "faisant qqch", "si…"),
    "en": _Placeholders("sb", "sth", "do sth", "doing sth", "whether…", "“…”"),
    "ca": _Placeholders("algú", "alguna cosa", "fer alguna cosa", "fent alguna cosa", "si…"),
    "es": _Placeholders("alguien", "algo", "hacer algo", "haciendo algo", "si…"),
    "it": _Placeholders("qcn", "qcs", "fare qcs", "facendo qcs", "se…"),
    "pt": _Placeholders("alguém", "algo", "fazer algo", "fazendo algo", "se…"),
}
_NEUTRAL = _Placeholders("sb", "sth", "+ inf.", "+ ger.", "+ question", "“…”")
"""For any other language. These are labels, and so need not follow its grammar."""


def dictionary_patterns(lemma: str, sense: Sense, language: Language) -> list[DictionaryPattern]:
    """One for each group of frames, the commonest first. An editor's own pattern wins."""
    write = partial(_write_slot, words=_PLACEHOLDERS.get(language.code, _NEUTRAL))
    return [
        DictionaryPattern(lay_out_group(lemma, group, language, write), group)
        for group in group_frames(sense.frames)
    ]


def _write_slot(slot: Slot, form: str, words: _Placeholders) -> str:
    if form == NOMINAL:
        return _pronouns(slot, words)
    wordings = {
        "infinitive": words.infinitive,
        "gerund": words.gerund,
        "question": words.question,
        "adjective": "+ adj.",
        "quotation": words.quotation,
        "clause": "+ clause",
    }
    return wordings.get(form, f"{form}…")  # Any other form is a conjunction.


def _pronouns(slot: Slot, words: _Placeholders) -> str:
    animate = animate_share(slot)
    if animate is None:
        is_usually_a_person = slot.name == "subj" or slot.function == "dative"
        return words.somebody if is_usually_a_person else words.something
    pronouns = []
    if animate >= COMMON or ("supersenses" in slot.corrected and animate > 0):
        pronouns.append(words.somebody)
    if 1 - animate >= COMMON:
        pronouns.append(words.something)
    return "/".join(pronouns)
