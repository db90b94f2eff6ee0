"""Check a change against its entry, and complete it into what the log keeps.

To complete a change is to resolve its ids, tidy its texts, and name the very occurrences that it is
to move. The log can then be replayed over any later build.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from lexbuild.curation import frame_checks, idiom_checks, links, noun_checks, outline_checks, splits
from lexbuild.curation.field_checks import tidy_translations
from lexbuild.curation.naming import (
    find_distinct_senses,
    find_occurrence,
    find_occurrences,
    find_sense,
    verb_lemma,
)
from lexbuild.curation.open_entry import OpenEntry
from lexbuild.drafting.edits import Edits
from lexbuild.errors import LexbuildError
from lexbuild.model import changes
from lexbuild.model.changes import Change
from lexbuild.model.decisions import follow_undos
from lexbuild.model.entry import ENTRY_STATUSES, SENSE_STATUSES
from lexbuild.model.evidence import Quotation
from lexbuild.model.excerpts import keyword_start
from lexbuild.model.fields import EditorField
from lexbuild.model.frames import FrameKey
from lexbuild.model.sentence import Occurrence
from lexbuild.model.typed_text import (
    canonical_frame,
    clean,
    one_line,
    one_of,
    parse_slot_type,
)
from lexbuild.store import curated_verbs
from lexbuild.store.headwords import verb_of_occurrence
from lexbuild.store.registry import register_sense
from lexbuild.store.sentences import keep_written, read_quotations

WRITTEN = "written"
"""The corpus that an editor's own examples are credited to."""


def complete(entry: OpenEntry, change: Change, author: str) -> Change:
    """Raises LexbuildError if the change cannot be made."""
    if not isinstance(change, changes.EditEntry | changes.Undo):
        require_shown(entry)
    match change:
        case changes.EditSense():
            return links.without_stale_credit(entry, _edit_sense(entry, change))
        case changes.MergeSenses():
            return _merge(entry, change)
        case changes.SplitSense():
            return _split(entry, change)
        case changes.MoveOccurrences():
            return _move(entry, change)
        case changes.AddSense():
            return _add_sense(entry, change)
        case changes.Redistribute():
            return change  # `with_guesses` has completed it.
        case changes.AddIdiom():
            return idiom_checks.add_idiom(entry, change)
        case changes.EditIdiom():
            return idiom_checks.edit_idiom(entry, change)
        case changes.OrderSenses():
            return changes.OrderSenses(find_distinct_senses(entry, change.senses))
        case changes.NestSense():
            return outline_checks.nest(entry, change)
        case changes.AddReference():
            return outline_checks.add_reference(entry, change)
        case changes.RemoveReference():
            return outline_checks.remove_reference(entry, change)
        case changes.EditFrame():
            return _edit_frame(entry, change)
        case changes.EditSlot():
            return frame_checks.edit_slot(entry, change)
        case changes.LinkFrames():
            return frame_checks.link_frames(entry, change)
        case changes.PinExample():
            return _pin(entry, change)
        case changes.BanExample():
            return changes.BanExample(find_occurrence(entry, change.occurrence).id)
        case changes.UnpinExample():
            return _unpin(entry, change)
        case changes.UnbanExample():
            return _unban(entry, change)
        case changes.WriteExample():
            return _write_example(entry, change, author)
        case changes.CorrectOccurrence():
            return _correct(entry, change)
        case changes.SetSupersenses():
            return noun_checks.set_supersenses(entry, change)
        case changes.GlossNoun():
            return noun_checks.gloss_noun(entry, change)
        case changes.ConfirmLink() | changes.RefuseLink():
            return links.complete_verdict(entry, change)
        case changes.EditEntry():
            return _edit_entry(entry, change)
        case changes.Undo():
            return _undo(entry, change)


def require_shown(entry: OpenEntry) -> None:
    if entry.edits.hidden:
        raise LexbuildError(
            f"{entry.lemma} is hidden.",
            at_prompt=f"Run: lexbuild entry unhide {entry.lemma}",
            on_page="Show it again from its page first.",
        )


def check_merge(edits: Edits, sense: int, others: Iterable[int]) -> None:
    """A merge must not reject a sense that nobody has rejected."""
    for other in others:
        if edits.is_rejected(sense) and not edits.is_rejected(other):
            raise LexbuildError(
                f"Sense {sense} is rejected, and sense {other} would be rejected with it. "
                f"Merge {sense} into {other} instead, or give them the same status first."
            )


def _edit_sense(entry: OpenEntry, change: changes.EditSense) -> changes.EditSense:
    written = {
        field.name: _tidy(field, getattr(change, field.name)) for field in changes.SENSE_FIELDS
    }
    written["translations"] = tidy_translations(change.translations)
    _require_some(change, change.status, change.fields, *written.values())
    if change.status is not None:
        one_of(change.status, SENSE_STATUSES, "A sense's status")
    return replace(change, sense=find_sense(entry, change.sense), **written)


def _merge(entry: OpenEntry, change: changes.MergeSenses) -> Change:
    sense, *others = find_distinct_senses(entry, [change.sense, *change.others])
    if not others:
        raise LexbuildError("A merge needs two senses or more.")
    check_merge(entry.edits, sense, others)
    return changes.MergeSenses(sense, others)


def _split(entry: OpenEntry, change: changes.SplitSense) -> Change:
    sense = find_sense(entry, change.sense)
    idiom_checks.require_plain(entry, sense, action="split")
    if change.occurrences and change.frame:
        raise LexbuildError("Split by frame or by occurrences.")
    frame = canonical_frame(change.frame) if change.frame else None
    if change.occurrences:
        leaving = splits.by_occurrences(entry, sense, change.occurrences)
    elif frame:
        leaving = splits.by_frame(entry, sense, frame)
    else:
        leaving = splits.by_tree(entry, sense)

    rest = sorted(set(entry.senses[sense]) - set(leaving))
    if not rest:
        raise LexbuildError(f"That would leave nothing in sense {sense}.")
    # Whoever picks a few lines has not judged the others, which may still be drawn after them.
    staying = [] if change.occurrences else [one for one in rest if one in entry.lines]
    return changes.SplitSense(
        sense,
        occurrences=_ids(leaving),
        frame=frame,
        staying=_ids(staying),
        new_sense=register_sense(entry.connection, entry.lemma),
    )


def _move(entry: OpenEntry, change: changes.MoveOccurrences) -> Change:
    if not change.occurrences:
        raise LexbuildError("Name the occurrences to move.")
    sense = find_sense(entry, change.sense)
    return changes.MoveOccurrences(sense, _ids(find_occurrences(entry, change.occurrences)))


def _add_sense(entry: OpenEntry, change: changes.AddSense) -> Change:
    if not entry.lemma:
        raise LexbuildError("A sense needs a lemma.")
    outside_id = _tidy_line(change.outside_id)
    if outside_id:
        for sense, edits in entry.edits.senses.items():
            if edits.written.get("outside_id") == outside_id:
                raise LexbuildError(
                    f"Sense {sense} of {entry.lemma} has the id {outside_id} already."
                )
    return changes.AddSense(
        entry.lemma,
        gloss=_tidy_line(change.gloss),
        label=_tidy_line(change.label),
        occurrences=_ids(find_occurrences(entry, change.occurrences)),
        outside_id=outside_id,
        new_sense=register_sense(entry.connection, entry.lemma),
    )


def _edit_frame(entry: OpenEntry, change: changes.EditFrame) -> Change:
    sense = find_sense(entry, change.sense)
    key = FrameKey(canonical_frame(change.frame), _tidy_line(change.idiom) or None)
    facts = frame_checks.frame_facts(entry, change, key.frame)
    _require_some(change, change.accepted, change.pattern, change.types or None, *facts.values())
    _require_slots(change.types, key.frame)
    types = {
        slot: [parse_slot_type(name) for name in _tidy_labels(names)]
        for slot, names in change.types.items()
    }
    sense_edits = entry.edits.senses.get(sense)
    earlier = sense_edits.frames.get(key) if sense_edits else None
    if earlier is None and not change.accepted:
        frame_checks.require_frame(entry, sense, key)

    accepted, pattern = change.accepted, _tidy_line(change.pattern)
    is_written = pattern or types or any(facts.values())
    if accepted is None and is_written and earlier and earlier.is_rejected:
        accepted = True  # Or what is written for the frame would never show.
    return changes.EditFrame(
        sense, key.frame, idiom=key.idiom, accepted=accepted, pattern=pattern, types=types, **facts
    )


def _pin(entry: OpenEntry, change: changes.PinExample) -> Change:
    occurrence = find_occurrence(entry, change.occurrence)
    if change.sense is not None:
        sense = find_sense(entry, change.sense)
    else:
        sense = _present_sense(entry, occurrence)
    excerpt = _tidy_line(change.text)
    if excerpt:
        quotations = read_quotations(entry.connection, [occurrence.sentence_id])
        if not quotations:
            raise LexbuildError(f"The sentence of {occurrence.id} has been purged.")
        sentence = quotations[occurrence.sentence_id].sentence
        keyword_start(sentence.text, occurrence, excerpt)  # It refuses what is no excerpt.
    return changes.PinExample(occurrence.id, sense=sense, text=excerpt)


def _unpin(entry: OpenEntry, change: changes.UnpinExample) -> Change:
    occurrence = find_occurrence(entry, change.occurrence)
    if occurrence not in entry.edits.pinned:
        raise LexbuildError(f"{occurrence.id} is not pinned.")
    return changes.UnpinExample(occurrence.id)


def _unban(entry: OpenEntry, change: changes.UnbanExample) -> Change:
    occurrence = find_occurrence(entry, change.occurrence)
    if occurrence not in entry.edits.banned:
        raise LexbuildError(f"{occurrence.id} is not banned.")
    return changes.UnbanExample(occurrence.id)


def _present_sense(entry: OpenEntry, occurrence: Occurrence) -> int:
    sense = entry.grouping.sense_of(occurrence)
    if sense is not None:
        return sense
    assigned = entry.assigned_senses.get(occurrence)
    if assigned is None:
        raise LexbuildError(
            f"{occurrence.id} is in no sense yet.",
            at_prompt="Say which, with --sense.",
            on_page="Move it to a sense first.",
        )
    return find_sense(entry, assigned)


def _write_example(entry: OpenEntry, change: changes.WriteExample, author: str) -> Change:
    from lexbuild.curation.writing import read_example  # It loads the parser.

    sense, text = find_sense(entry, change.sense), one_line(change.text)
    sentence, occurrence = read_example(text, entry.lemma, entry.language)
    if verb_of_occurrence(entry.connection, entry.build_id, occurrence):
        find_occurrence(entry, occurrence.id)  # The sentence is known, maybe as another verb's.
    keep_written(entry.connection, Quotation(sentence, corpus=WRITTEN, document=author))
    return changes.WriteExample(sense, text, occurrence=occurrence.id)


def _correct(entry: OpenEntry, change: changes.CorrectOccurrence) -> Change:
    _require_some(change, change.frame, change.fillers or None, change.lemma, change.is_verb)
    restores = change.is_verb is True or change.lemma is not None
    occurrence = find_occurrence(entry, change.occurrence, even_excluded=restores)
    lemma = _corrected_lemma(entry, occurrence, change)

    frame = canonical_frame(change.frame) if change.frame else change.frame
    if change.fillers:
        # The frame is recorded too, or a later parse could leave the filler without its slot.
        frame = frame or curated_verbs.frame_of_line(
            entry.connection, entry.build_id, entry.lemma, occurrence
        )
        _require_slots(change.fillers, frame)
    fillers = {slot: one_line(filler) for slot, filler in change.fillers.items()}
    return changes.CorrectOccurrence(
        occurrence.id, frame=frame, fillers=fillers, lemma=lemma, is_verb=change.is_verb
    )


def _corrected_lemma(
    entry: OpenEntry, occurrence: Occurrence, change: changes.CorrectOccurrence
) -> str | None:
    """The verb that a correction gives the occurrence to, if any."""
    if change.lemma is None:
        earlier = entry.edits.corrections.get(occurrence)
        if change.is_verb and earlier and earlier.belongs:
            return earlier.given_by  # It is put back in the verb that it was taken from.
        return None
    lemma = verb_lemma(entry.connection, entry.build_id, change.lemma)
    if not lemma:
        raise LexbuildError("A lemma cannot be empty.")
    if change.is_verb is False:
        raise LexbuildError("What is no verb cannot have a lemma.")
    return lemma


def _edit_entry(entry: OpenEntry, change: changes.EditEntry) -> Change:
    _require_some(change, change.status, change.assignee, change.note, change.hidden)
    if change.status is not None:
        one_of(change.status, ENTRY_STATUSES, "An entry's status")
    return replace(
        change,
        lemma=entry.lemma,
        pos=entry.headword.pos,
        assignee=_tidy_line(change.assignee),
        note=None if change.note is None else clean(change.note),
    )


def _undo(entry: OpenEntry, change: changes.Undo) -> Change:
    chain = follow_undos(entry.undos, change.decision)
    if not chain.stands:
        raise LexbuildError(
            f"Decision {change.decision} is undone. To redo it, undo {chain.last_id}."
        )
    return changes.Undo(chain.last_id)


def _require_some(change: Change, *values: object) -> None:
    if all(value is None for value in values):
        raise LexbuildError(f"Nothing to change was given ({type(change).__name__}).")


def _require_slots(slots: Iterable[str], frame: str | None) -> None:
    for slot in slots:
        if slot not in (frame or "").split("+"):
            raise LexbuildError(f"The frame {frame} has no slot {slot}.")


def _tidy(field: EditorField, value: Any) -> Any:
    if value is None:
        return None
    if field.is_list:
        return _tidy_labels(value)
    return clean(value) if field.several_lines else one_line(value)


def _tidy_line(text: str | None) -> str | None:
    return None if text is None else one_line(text)


def _tidy_labels(labels: Sequence[str]) -> list[str]:
    """Without empty or repeated ones. A lone text is one label, not a list of letters."""
    tidied = [one_line(label) for label in ([labels] if isinstance(labels, str) else labels)]
    return list(dict.fromkeys(label for label in tidied if label))


def _ids(occurrences: Iterable[Occurrence]) -> list[str]:
    return [occurrence.id for occurrence in occurrences]
