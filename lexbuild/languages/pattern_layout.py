"""What all patterns share: the order of the verb and its slots, prepositions and brackets.

How a slot is worded is left to the caller: *[person]* in the workbench, *qqn* in print.
"""

import re
from collections.abc import Callable, Mapping, Sequence

from lexbuild.languages.generic import Language
from lexbuild.model.entry import Slot
from lexbuild.model.frame_groups import COMMON, FrameGroup, Position
from lexbuild.model.frames import FrameKey, slots_of

NOMINAL = "noun"
"""Stands for every realisation that is a noun phrase or a pronoun."""
_NOUN_PHRASES = ("noun", "name", "pronoun", "clitic", "reflexive", "adverb")
_PREPOSITIONS_SHOWN = 3
_FORMS_SHOWN = 2

SlotWriter = Callable[[Slot, str], str]
"""Words a slot in one of its forms, without its preposition."""


def lay_out_group(lemma: str, group: FrameGroup, language: Language, write: SlotWriter) -> str:
    """An editor's own pattern is left as it is."""
    if group.editors_pattern:
        return group.editors_pattern
    frame = group.frames[0]
    present = language.third_person(lemma) or _verb_in(frame.pattern) or lemma
    return lay_out(lemma, present, frame.key, group.positions, language, write)


def lay_out(
    lemma: str,
    present: str,
    key: FrameKey,
    positions: Sequence[Position],
    language: Language,
    write: SlotWriter,
) -> str:
    """`present` is the verb's third person singular."""
    if key.idiom and key.idiom.split()[0] in language.idiom_words.prepositions:
        return key.idiom  # *À compter de* is no clause.
    if key.idiom:
        verb = _without_slots(key.idiom, key.frame, language).replace(lemma, present, 1)
    else:
        verb = language.cite(present, pronominal="refl" in slots_of(key.frame))
    dummy = language.grammar.dummy_subject
    words = [verb]
    if "subj" not in slots_of(key.frame) and dummy and not verb.startswith(f"{dummy} "):
        words.insert(0, dummy)
    for position in sorted(positions, key=_reading_order):
        name = position.slots[0].name
        if name == "subj":
            words.insert(0, _write_position(position, language, write))
        elif name not in ("expl", "refl"):
            words.append(_write_position(position, language, write))
    return " ".join(words)


def _without_slots(idiom: str, frame: str, language: Language) -> str:
    """An editor's form may name slots that the pattern writes too: *tenir compte de qqch*."""
    free = language.idiom_words.somebody | language.idiom_words.something
    placeholder = "(?:{})".format("|".join(map(re.escape, sorted(free))))
    filler = rf" {placeholder}(?:/{placeholder})?(?![\w'])"
    for slot in frame.split("+"):
        preposition = re.escape(slot.partition(":")[2])
        if preposition:
            idiom = re.sub(rf" \(?{preposition}(?:{filler}\)?|\)?$)", "", idiom, count=1)
    if "obj" in slots_of(frame):
        idiom = re.sub(rf"^(\S+){filler}", r"\1", idiom)
    return idiom


def _verb_in(pattern: str) -> str | None:
    """Where the pack cannot conjugate, the build took the verb's form from the corpus."""
    return next((word for word in pattern.split() if not word.startswith("[")), None)


def _reading_order(position: Position) -> int:
    """A particle comes first, then a bare recipient: *give back sb sth*. Clauses come last."""
    names = [slot.name for slot in position.slots]
    if names[0].startswith("prt"):
        return 0
    if names[0] == "iobj":
        return 1
    return 3 if any(name.startswith(("xcomp", "ccomp")) for name in names) else 2


def _write_position(position: Position, language: Language, write: SlotWriter) -> str:
    wordings = [
        _write_form(slot, form, write) for slot in position.slots for form in _forms(slot, language)
    ]
    text = " / ".join(dict.fromkeys(wordings))
    return f"({text})" if position.optional else text


def _write_form(slot: Slot, form: str, write: SlotWriter) -> str:
    if slot.name.startswith("prt"):
        return slot.name.partition(":")[2]
    takes_preposition = form in (NOMINAL, "adjective", "infinitive", "gerund")
    prepositions = _prepositions(slot) if takes_preposition else []
    return f"{'/'.join(prepositions)} {write(slot, form)}".lstrip()


def _forms(slot: Slot, language: Language) -> list[str]:
    """The realisations that an editor gave to a slot, or else its usual ones."""
    counts: dict[str, int] = {}
    for realisation, count in slot.realisations.items():
        form = NOMINAL if realisation in _NOUN_PHRASES else realisation
        counts[form] = counts.get(form, 0) + count
    if "realisations" in slot.corrected and counts:
        return sorted(counts, key=lambda form: (form != NOMINAL, form))

    kind = slot.name.partition(":")[0]
    if kind not in ("attr", "xcomp", "ccomp"):
        return [NOMINAL]
    if kind != "attr":
        counts.pop(NOMINAL, None)
    if not counts:
        that = language.grammar.complementiser or "clause"
        return [{"attr": "adjective", "xcomp": "infinitive", "ccomp": that}[kind]]
    first, *others = _commonest_first(counts)[:_FORMS_SHOWN]
    return [first, *(form for form in others if counts[form] >= COMMON * sum(counts.values()))]


def _prepositions(slot: Slot) -> list[str]:
    """The one that the slot is named after comes first, even if no line shows it."""
    own = slot.name.partition(":")[2].replace("_", " ")
    seen = _commonest_first(slot.prepositions)
    if own:
        return list(dict.fromkeys([own, *seen]))[:_PREPOSITIONS_SHOWN]
    is_usual = 2 * sum(slot.prepositions.values()) > sum(slot.realisations.values())
    return seen[:_PREPOSITIONS_SHOWN] if is_usual else []


def _commonest_first(counts: Mapping[str, int]) -> list[str]:
    return sorted(counts, key=lambda name: (-counts[name], name))
