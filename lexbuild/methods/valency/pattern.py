"""Write a frame as a reader would: *[person] donne [artifact] à [person]*."""

from collections import Counter
from collections.abc import Sequence

from lexbuild.languages import Language
from lexbuild.languages.pattern_layout import NOMINAL, lay_out, lay_out_group
from lexbuild.model.entry import Slot
from lexbuild.model.frame_groups import COMMON, FrameGroup, Position
from lexbuild.model.frames import FrameKey
from lexbuild.model.sentence import Sentence

_ANYTHING = "tops"
"""The class of the most general nouns, such as *chose*. It tells a reader nothing about a slot."""
_PRESENT = ("Mood=Ind", "Number=Sing", "Person=3", "Tense=Pres")
_NAMED_BY_FORM = ("infinitive", "gerund", "adjective", "question", "quotation", "clause")


def present_tense(lemma: str, sentences: Sequence[Sentence], language: Language) -> str:
    """The third person singular; the lemma, if neither the pack nor the sentences give it."""
    form = language.third_person(lemma)
    if form:
        return form
    forms = Counter(
        token.form.lower()
        for sentence in sentences
        for token in sentence.tokens
        if token.lemma == lemma and all(feature in token.feats for feature in _PRESENT)
    )
    return forms.most_common(1)[0][0] if forms else lemma


def write_pattern(
    lemma: str, present: str, key: FrameKey, slots: Sequence[Slot], language: Language
) -> str:
    """`present` is the verb's third person singular."""
    positions = [Position([slot]) for slot in slots]
    return lay_out(lemma, present, key, positions, language, _write_slot)


def group_pattern(lemma: str, group: FrameGroup, language: Language) -> str:
    """One pattern for several frames: *[person] donne [artifact] (à [person])*."""
    return lay_out_group(lemma, group, language, _write_slot)


def _write_slot(slot: Slot, form: str) -> str:
    if form == NOMINAL:
        return f"[{'|'.join(_main_supersenses(slot)) or 'any'}]"
    if form in _NAMED_BY_FORM:
        return f"[{form}]"
    return f"{form} [clause]"  # Any other form is a conjunction.


def _main_supersenses(slot: Slot) -> list[str]:
    """All of an editor's types. Otherwise the commonest, and the second if it is common too."""
    names = [name for name in slot.supersenses if name != _ANYTHING]
    if "supersenses" in slot.corrected:
        return sorted(names)
    names.sort(key=lambda name: (-slot.supersenses[name], name))
    if len(names) > 1 and slot.supersenses[names[1]] >= COMMON:
        return names[:2]
    if names and slot.supersenses[names[0]] < slot.supersenses.get(_ANYTHING, 0):
        return []
    return names[:1]
