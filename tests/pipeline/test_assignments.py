"""The senses that `sense assign` gives, through later builds."""

import pytest
from curating import column, lexicon, lines, senses, successor

from lexbuild.curation.changes import MergeSenses

__all__ = ["lexicon"]

ALONE = {"headwords": ["voler"], "headwords_only": True}


@pytest.fixture
def assigned(lexicon):
    """The sense of each line of a verb, of which only 30 are encoded."""
    lexicon.build(**ALONE, headword_sample=30)
    assert lexicon.assign_senses("voler") > 5
    assert len(senses(lexicon)) > 1
    return lines(lexicon)


def check_that_lines_follow_a_merge_and_its_undo(lexicon):
    before = lines(lexicon)
    first, *others = senses(lexicon)
    lexicon.decide(MergeSenses(first, others))
    assert set(lines(lexicon).values()) == {first}
    lexicon.undo()
    assert lines(lexicon) == before


def test_assigned_lines_keep_their_senses_through_builds_and_absences(lexicon, assigned):
    lexicon.build(**ALONE, headword_sample=30)
    assert lines(lexicon) == assigned and lexicon.assign_senses("voler") == 0
    lexicon.build(**ALONE, keep_builds=1)
    lexicon.build(headwords=["porter"], headwords_only=True, keep_builds=1)
    lexicon.build(**ALONE, headword_sample=30)
    assert lines(lexicon) == assigned
    check_that_lines_follow_a_merge_and_its_undo(lexicon)


def test_an_earlier_build_that_is_published_again_has_the_later_assignments(lexicon):
    earlier = lexicon.build(**ALONE, headword_sample=30).id
    lexicon.build(**ALONE, headword_sample=30)
    assert lexicon.assign_senses("voler") > 5
    assigned = lines(lexicon)
    lexicon.publish(earlier)
    assert lines(lexicon) == assigned
    check_that_lines_follow_a_merge_and_its_undo(lexicon)


def test_assigned_lines_keep_their_senses_when_their_models_leave_the_sample(lexicon, assigned):
    query = "SELECT occurrence_id FROM concordance WHERE lemma = 'voler' AND NOT sampled"
    outside = column(lexicon, query)
    lexicon.build(**ALONE, headword_sample=16)
    now, remaining = lines(lexicon), senses(lexicon)
    kept = [line for line in outside if assigned[line] in remaining]
    assert kept and [now[line] for line in kept] == [assigned[line] for line in kept]
    for line in outside:
        # A rare sense may leave no trace in so small a sample. Only then do its lines wait again.
        has_trace = successor(lexicon, assigned[line]) is not None
        assert now[line] in remaining if has_trace else now[line] is None
    assert lexicon.assign_senses("voler") == list(now.values()).count(None)


def test_a_merge_made_before_a_build_can_be_undone_after_it(lexicon, assigned):
    first, *others = senses(lexicon)
    lexicon.decide(MergeSenses(first, others))
    lexicon.build(**ALONE, headword_sample=30)
    assert set(lines(lexicon).values()) == {first}
    lexicon.undo()
    assert lines(lexicon) == assigned


def test_every_verb_is_assigned_at_once(lexicon):
    verbs = ["voler", "porter"]
    lexicon.build(headwords=verbs, headwords_only=True, headword_sample=10)
    query = "SELECT lemma FROM concordance WHERE pos = 'VERB' AND sense_id IS NULL"
    waiting = column(lexicon, query)
    assert set(waiting) == set(verbs)
    for file in lexicon.home.folder("vectors").iterdir():
        file.unlink()
    assert lexicon.assign_senses(limit=1) == len(verbs)
    assert lexicon.assign_senses() == len(waiting) - len(verbs)
    assert column(lexicon, query) == [] and lexicon.assign_senses() == 0
