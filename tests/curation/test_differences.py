"""Whatever an editor changes after a release is among the differences."""

from curating import column, examples, senses
from sqlalchemy import text

from lexbuild.model import changes as c


def test_each_kind_of_edit_is_listed_and_an_undone_one_is_not(demo_copy):
    lexicon = demo_copy
    first, second, *others = senses(lexicon).values()
    frame = next(frame for frame in first.frames if frame.frame.startswith("subj"))
    example = examples(first)[0]
    lexicon.release("v1")

    def differences_after(change):
        lexicon.decide(change)
        found = lexicon.diff("v1")
        lexicon.undo()
        return [(one.sense_id, one.what, one.old, one.new) for one in found]

    for field in c.SENSE_FIELDS:
        change = c.EditSense(first.id, **{field.name: ["a", "b"] if field.is_list else "a, b"})
        before = getattr(first, field.name) or None
        assert differences_after(change) == [(first.id, field.name, before, "a, b")]

    reworded = c.EditFrame(first.id, frame.frame, frame.idiom, pattern="qqn vole")
    assert differences_after(reworded) == [(first.id, "pattern", frame.pattern, "qqn vole")]
    retyped = c.EditFrame(first.id, frame.frame, frame.idiom, types={"subj": ["plant"]})
    found = [(what, new) for _, what, _, new in differences_after(retyped)]
    assert ("slot type", f"subj of {frame.frame}: plant") in found
    assert {what for what, _ in found} <= {"slot type", "pattern"}, "a pattern names its types"

    pinned = (first.id, "example", example.sentence, f"{example.sentence} (pinned)")
    assert pinned in differences_after(c.PinExample(example.occurrence_id))
    banned = (first.id, "example", example.sentence, None)
    assert banned in differences_after(c.BanExample(example.occurrence_id))

    [(_, what, old, new)] = differences_after(c.OrderSenses([second.id]))
    assert what == "order"
    assert old.split(", ") == [str(sense.id) for sense in (first, second, *others)]
    assert new.split(", ") == [str(sense.id) for sense in (second, first, *others)]

    merged = differences_after(c.MergeSenses(first.id, [second.id]))
    of_the_second = [one for one in merged if one[0] == second.id]
    assert of_the_second == [(second.id, "merge", str(second.id), str(first.id))]
    assert "split" in [what for _, what, _, _ in differences_after(c.SplitSense(first.id))]

    classes = differences_after(c.SetSupersenses("livre", ["animal", "plant"]))
    assert {(what, new) for _, what, _, new in classes} == {
        ("supersense", "ANI, NAT"),
        ("supersense", "animal, plant"),
    }
    assert differences_after(c.EditEntry("voler", status="done")) == [
        (None, "status", "new", "done")
    ]
    assert lexicon.diff("v1") == []


def test_a_merge_from_before_the_release_is_not_listed(demo_copy):
    first, second, *_ = senses(demo_copy)
    demo_copy.decide(c.MergeSenses(first, [second]))
    demo_copy.release("v1")
    demo_copy.decide(c.EditSense(first, gloss="planer"))
    assert [difference.what for difference in demo_copy.diff("v1")] == ["gloss"]


def test_a_nouns_best_class_is_compared_unless_an_editor_has_set_it(demo_copy):
    demo_copy.decide(c.SetSupersenses("livre", ["artifact"]))
    demo_copy.release("v1")
    query = """SELECT supersense FROM noun_supersense
               WHERE lemma = 'ministre' AND inventory = 'six' ORDER BY score DESC"""
    best = column(demo_copy, query)[0]
    # As if a build had scored them otherwise.
    rescore = """UPDATE lexbuild.noun_signature SET sta = 2
                 WHERE lemma IN ('livre', 'ministre')
                   AND build_id = (SELECT id FROM lexbuild.published)"""
    with demo_copy.database.engine.begin() as connection:
        connection.execute(text(rescore))
    found = [(one.lemma, one.what, one.old, one.new) for one in demo_copy.diff("v1")]
    assert found == [("ministre", "supersense", best, "STA")]
