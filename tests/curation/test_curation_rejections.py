"""What an editor rejects takes nothing else with it."""

import pytest
from curating import CORPORA, add, column, lexicon, lines, members, senses, three_senses

from lexbuild import LexbuildError
from lexbuild.curation import changes as c

__all__ = ["lexicon"]


def frames(lexicon, sense):
    return {frame.frame for frame in senses(lexicon)[sense].frames if not frame.idiom}


def test_a_merge_rejects_no_sense(lexicon):
    first, second, third = three_senses(lexicon)
    lexicon.decide(c.MergeSenses(second, [third]))
    [undo] = lexicon.undo().decisions
    lexicon.decide(c.EditSense(first, status="approved"), c.EditSense(second, status="rejected"))
    for other in (first, third):
        with pytest.raises(LexbuildError, match=f"sense {other} would be rejected with it"):
            lexicon.decide(c.MergeSenses(second, [other]))
    with pytest.raises(LexbuildError, match=f"sense {third} would be rejected with it"):
        lexicon.undo(undo.id)
    lexicon.decide(c.MergeSenses(first, [second]))
    assert senses(lexicon)[first].status == "approved"


def test_a_logged_merge_of_an_approved_sense_into_a_rejected_one_stays_approved(lexicon):
    first, second, *_ = senses(lexicon)
    lexicon.decide(c.EditSense(first, status="approved"), c.EditSense(second, status="rejected"))
    [reopening] = lexicon.decide(c.EditSense(second, status="induced")).decisions
    lexicon.decide(c.MergeSenses(second, [first]))
    lexicon.undo(reopening.id)
    assert senses(lexicon)[second].status == "approved"


def test_a_rejected_frame_leaves_only_the_sense_that_it_was_rejected_in(lexicon):
    main = next(iter(senses(lexicon)))
    frame = senses(lexicon)[main].frames[0].frame
    query = "SELECT occurrence_id FROM concordance WHERE (sense_id, frame) = (%s, %s) ORDER BY 1"
    [small] = lexicon.decide(c.SplitSense(main, column(lexicon, query, main, frame)[:2])).new_senses
    lexicon.decide(c.EditFrame(small, frame, accepted=False))
    for keeper, other in ((main, small), (small, main)):
        lexicon.decide(c.MergeSenses(keeper, [other]))
        assert frame in frames(lexicon, keeper)
        assert frame in {kept.frame for kept in lexicon.entries("voler")[0].frames}
        lexicon.decide(c.EditFrame(keeper, frame, accepted=False))
        assert frame not in frames(lexicon, keeper)
        lexicon.undo()
        lexicon.undo()


def test_a_rejected_frame_stays_out_after_a_merge_with_a_sense_that_lacks_it(lexicon):
    main = next(iter(senses(lexicon)))
    frame = senses(lexicon)[main].frames[0].frame
    other = next(sense for sense in senses(lexicon) if frame not in frames(lexicon, sense))
    lexicon.decide(c.EditFrame(main, frame, accepted=False), c.MergeSenses(other, [main]))
    assert frame not in frames(lexicon, other)
    lexicon.decide(c.EditFrame(other, frame, pattern="X vole"))
    assert "X vole" in {kept.pattern for kept in senses(lexicon)[other].frames}


@pytest.mark.parametrize("emptied", [False, True])
def test_new_lines_in_a_rejected_sense_are_flagged_for_review(lexicon, emptied):
    lexicon.remove_corpus(CORPORA[-1])
    lexicon.build(granularity=0.1, max_loss=1)
    [rejected] = senses(lexicon)
    lexicon.decide(c.EditSense(rejected, status="rejected"))
    assert senses(lexicon)[rejected].flag is None
    if emptied:
        lexicon.decide(c.AddSense("voler", occurrences=list(lines(lexicon))))
    add(lexicon, CORPORA[-1])
    lexicon.build(granularity=0.1)
    assert members(lexicon, rejected) and senses(lexicon)[rejected].flag == "conflict"
    assert rejected in [item["sense_id"] for item in lexicon.review_queue()]
    lexicon.decide(c.EditSense(rejected, status="rejected"))
    assert senses(lexicon)[rejected].flag is None


def test_a_noun_keeps_its_examples_under_a_new_class(lexicon):
    noun = column(lexicon, "SELECT lemma FROM noun_example WHERE supersense <> 'plant' ORDER BY 1")[
        0
    ]
    query = "SELECT occurrence_id FROM noun_example WHERE lemma = %s ORDER BY rank"
    before = column(lexicon, query, noun)
    for chosen, shown in (("plant", {"plant"}), ("STA", {"STA", "attribute", "state", "feeling"})):
        lexicon.decide(c.SetSupersenses(noun, [chosen]))
        assert column(lexicon, query, noun) == before
        assert lexicon.entries(noun)[-1].examples.keys() <= shown
