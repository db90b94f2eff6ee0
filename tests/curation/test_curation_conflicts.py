"""Nobody's work is replaced by somebody who has not read it."""

import pytest
from curating import lexicon, lines, members, senses, three_senses

from lexbuild.curation import changes as c
from lexbuild.curation.conflicts import Conflict

__all__ = ["lexicon"]


def version(lexicon):
    return lexicon.entries("voler")[0].version


def test_a_sense_that_was_emptied_or_merged_since_it_was_read_is_a_conflict(lexicon):
    first, second, *_ = senses(lexicon)
    emptying = c.MoveOccurrences(first, members(lexicon, second))
    for prepare in ([], [c.EditSense(second, note="so that it stays, even when empty")]):
        for change in (emptying, c.MergeSenses(first, [second])):
            lexicon.decide(*prepare, author="Ana")
            read = {second: senses(lexicon)[second].version}
            lexicon.decide(c.EditSense(first, "de Bo"), change, author="Bo")
            with pytest.raises(Conflict) as caught:
                lexicon.decide(c.EditSense(second, "d'Ana"), author="Ana", versions=read)
            assert caught.value.decision.author == "Bo"
            assert senses(lexicon)[first].gloss == "de Bo"
            lexicon.undo(author="Bo")


def test_an_emptied_sense_can_be_edited_by_whoever_has_read_it_empty(lexicon):
    first, second, *_ = senses(lexicon)
    lexicon.decide(c.EditSense(second, "un"), c.MoveOccurrences(first, members(lexicon, second)))
    lexicon.decide(c.EditSense(second, "deux"), versions={second: senses(lexicon)[second].version})
    assert senses(lexicon)[second].gloss == "deux"


def test_a_sense_that_a_build_merged_away_since_it_was_read_is_a_conflict(lexicon):
    before = set(senses(lexicon))
    lexicon.build(granularity=0.1)
    gone = min(before - set(senses(lexicon)))
    for read in (0, {gone: 0}, {("voler", "VERB"): 0}):
        with pytest.raises(Conflict, match=f"no longer has the sense {gone}, after a build"):
            lexicon.decide(c.EditSense(gone, "planer"), versions=read)


def test_every_kind_of_text_is_safe_from_a_colleague_who_gives_no_version(lexicon):
    first, second, third = three_senses(lexicon)
    frame, line = "subj+obl:vers", members(lexicon, first)[0]
    example = next(e for frame in senses(lexicon)[first].frames for e in frame.examples)
    pin = c.PinExample(example.occurrence_id, text=example.sentence[: example.end])
    pattern = c.EditFrame(first, frame, accepted=True, pattern="X vole vers Y")
    merged = [c.EditSense(second, "deux"), c.MergeSenses(first, [second])]
    for anas, bos in [
        (merged, c.EditSense(first, "autre")),
        ([c.EditSense(first, "un"), *merged], c.EditSense(first, note="autre")),
        ([c.EditSense(first, registers=["fam."])], c.EditSense(first, registers=["vieilli"])),
        ([pattern], c.EditFrame(first, frame, accepted=False)),
        ([pattern], c.EditSense(first, status="rejected")),
        ([pin], c.BanExample(pin.occurrence)),
        ([pin], c.PinExample(pin.occurrence, second, text="")),
        ([pin], c.CorrectOccurrence(pin.occurrence, lemma="porter")),
        (
            [c.CorrectOccurrence(line, "subj+obj", {"obj": "loi"})],
            c.CorrectOccurrence(line, "subj+obj", {"obj": "roi"}),
        ),
    ]:
        lexicon.decide(*anas, author="Ana")
        for read in (None, {third: senses(lexicon)[third].version}):
            with pytest.raises(Conflict, match="Ana changed voler"):
                lexicon.decide(bos, author="Bo", versions=read)
        lexicon.decide(
            bos, author="Bo", versions={("voler", "VERB"): version(lexicon)}, preview=True
        )
        lexicon.undo(author="Ana")


def test_a_redo_replaces_nothing_that_was_decided_in_its_absence(lexicon):
    first, second, third = three_senses(lexicon)
    line = members(lexicon, first)[0]
    for early, late in [
        (c.EditSense(first, "un"), c.EditSense(first, "deux")),
        (c.EditSense(first, status="rejected"), c.EditSense(first, status="approved")),
        (c.EditSense(first, status="rejected"), c.MergeSenses(second, [first])),
        (c.MoveOccurrences(second, [line]), c.MoveOccurrences(third, [line])),
        (c.PinExample(line), c.BanExample(line)),
        (c.EditEntry("voler", assignee="Ana"), c.EditEntry("voler", assignee="Bo")),
    ]:
        lexicon.decide(early, author="Ana")
        [undo] = lexicon.undo(author="Ana").decisions
        for author in ("Bo", "Ana"):
            [later] = lexicon.decide(late, author=author).decisions
            with pytest.raises(Conflict) as caught:
                lexicon.undo(undo.id, author="Ana")
            assert caught.value.decision.id == later.id
            lexicon.undo(later.id, author=author)


def test_a_redo_goes_through_when_it_replaces_only_what_it_replaced_before(lexicon):
    first, second, *_ = senses(lexicon)
    line = members(lexicon, first)[0]
    lexicon.decide(c.EditSense(first, "de Bo"), author="Bo")
    mine = [c.EditSense(first, "d'Ana"), c.MoveOccurrences(second, [line])]
    lexicon.decide(*mine, author="Ana", versions=1)
    undo = lexicon.undo(author="Ana").decisions[0]
    lexicon.decide(c.EditSense(first, note="vu"), author="Bo")
    lexicon.undo(undo.id, author="Ana")
    assert (senses(lexicon)[first].gloss, senses(lexicon)[first].note) == ("d'Ana", "vu")
    assert lines(lexicon)[line] == second
