"""Decisions through rebuilds, removed corpora, crashes and releases."""

import numpy as np
import pytest
from curating import (
    CORPORA,
    add,
    column,
    dump,
    examples,
    lexicon,
    lines,
    members,
    senses,
    successor,
    three_senses,
)

from lexbuild import LexbuildError
from lexbuild.cli.demo import DEMO_CORPUS
from lexbuild.curation import changes as c
from lexbuild.methods.encoding.encoder import Encoder
from lexbuild.methods.senses.identity import trace_lineage
from lexbuild.methods.senses.steering import REACH, Anchors, defined_senses, draw
from lexbuild.pipeline import building, publishing

__all__ = ["lexicon"]


def theft(lexicon):
    query = """SELECT sense_id FROM sense_frame WHERE lemma = 'voler' AND frame LIKE 'subj+obj%%'
               ORDER BY frequency DESC, sense_id"""
    return column(lexicon, query)[0]


def test_corrections_draw_their_like_and_examples_take_whole_senses():
    blobs = np.repeat([[0, 0], [4, 0], [0, 20]], [30, 10, 30], axis=0)
    points = blobs + np.random.default_rng(0).normal(0, 0.3, blobs.shape)
    labels, yielding = np.repeat([1, 2], [40, 30]), np.ones(70, bool)
    moved = Anchors(np.array([[4.0, 0]]), np.array([2]), np.array([False]))
    assert np.flatnonzero(draw(points, labels, moved, yielding, REACH) == 0).tolist() == [
        *range(30, 40)
    ]
    written = np.array([[0.3, 20], [50, 50]])
    quoted = Anchors(written, np.array([7, 8]), np.ones(2, bool))
    assert draw(points, labels, quoted, yielding, REACH).tolist() == [-1] * 40 + [0] * 30
    assert (draw(points, labels, quoted, ~yielding, REACH)[40:] == -1).any()


def test_only_typical_examples_of_several_senses_define_a_verb():
    def defined(*moves):
        origins, targets = np.repeat(moves, 3, axis=0).T
        return defined_senses(np.repeat([1, 2, 3], [60, 30, 10]), targets, origins)

    assert defined((1, 1), (2, 9)) == [1, 9]
    assert defined((1, 8), (1, 9)) == [8, 9]
    assert defined((1, 2), (2, 1)) == defined((1, 9)) == defined((2, 2), (3, 9)) == []


def test_lineage_names_where_senses_went_and_came_from():
    old = dict(zip("abcdefg", [1, 1, 1, 2, 2, 3, 3], strict=True))
    new = dict(zip("abcdefg", [1, 1, 4, 2, 2, 2, 2], strict=True))
    assert sorted(trace_lineage(new, old)) == [(1, 4, "split", None), (3, 2, "merge", None)]


def test_a_coarser_build_records_merges_that_old_ids_follow(lexicon):
    before = lines(lexicon)
    lexicon.build(granularity=0.1)
    [survivor] = senses(lexicon)
    assert {successor(lexicon, sense) for sense in before.values()} == {survivor}
    merges = {d.sense_id for d in lexicon.diff() if d.what == "merge" and d.lemma == "voler"}
    assert merges == set(before.values()) - {survivor}
    lexicon.build()
    assert lines(lexicon) == before, "senses that come back have their old ids"
    lexicon.build(granularity=5)
    fresh = {
        item["sense_id"] for item in lexicon.review_queue(["voler"]) if "new" in item["reasons"]
    }
    assert fresh and fresh == set(senses(lexicon)) - set(before.values())


def test_curated_senses_keep_their_occurrences_when_a_build_disagrees(lexicon):
    first, second, third = three_senses(lexicon)
    lexicon.decide(c.EditSense(first, "un"), c.MergeSenses(second, [third]))
    held = {o: sense for o, sense in lines(lexicon).items() if sense in (first, second)}
    for granularity in (5, 0.1):
        lexicon.build(granularity=granularity)
        assert held.items() <= lines(lexicon).items()
    disputed = lexicon.review_queue()[0]
    assert disputed["sense_id"] in (first, second) and disputed["reasons"].startswith("conflict")
    lexicon.decide(c.EditSense(disputed["sense_id"], status="approved"))
    lexicon.build(granularity=0.1)
    assert senses(lexicon)[disputed["sense_id"]].flag is None


def test_placed_occurrences_draw_similar_ones_until_they_are_undone(lexicon):
    lexicon.build(granularity=0.1)
    [whole] = senses(lexicon)
    before = dump(lexicon)
    query = """SELECT occurrence_id FROM concordance
               WHERE lemma = 'voler' AND (frame LIKE 'subj+obj%%') = %s ORDER BY 1"""
    stealing, flying = column(lexicon, query, True), column(lexicon, query, False)
    [new] = lexicon.decide(c.SplitSense(whole, stealing[:3])).new_senses
    assert members(lexicon, new) == stealing[:3]
    lexicon.build(granularity=0.1)
    drawn = set(members(lexicon, new))
    assert len(drawn & set(stealing)) >= len(stealing) / 2
    assert len(drawn & set(flying)) < len(flying) / 4
    lexicon.undo()
    assert dump(lexicon) == before


def test_three_examples_of_each_sense_sort_a_whole_verb(lexicon):
    query = """SELECT occurrence_id FROM concordance
               WHERE lemma = 'voler' AND frame LIKE %s ORDER BY 1"""
    stealing, flying = column(lexicon, query, "subj+obj%"), column(lexicon, query, "subj")
    lexicon.build(granularity=0.1)
    [whole] = senses(lexicon)
    made = [c.AddSense("voler", occurrences=words[:3]) for words in (stealing, flying)]
    steal, fly = lexicon.decide(*made).new_senses
    lexicon.build(granularity=0.1)
    assert set(senses(lexicon)) == {steal, fly} and successor(lexicon, whole) in (steal, fly)
    # Frames stand in for gold senses here, and only roughly.
    assert len(set(stealing) & set(members(lexicon, steal))) > 0.75 * len(stealing)
    assert len(set(flying) & set(members(lexicon, fly))) > 0.75 * len(flying)


def test_decisions_outlive_another_encoder_and_a_sample_that_leaves_them_out(lexicon, monkeypatch):
    first, second, *_ = senses(lexicon)
    moved = members(lexicon, first)[:3]
    lexicon.decide(c.MoveOccurrences(second, moved), c.EditSense(first, "un", status="approved"))
    decided = {o: sense for o, sense in lines(lexicon).items() if sense in (first, second)}
    encoded = set()

    def noise(encoder, texts, targets):
        encoded.update(texts)
        shape = (sum(map(len, targets)), encoder.config.hidden_size)
        return np.random.default_rng(len(encoded)).normal(size=shape).astype(np.float16)

    monkeypatch.setattr(Encoder, "key", "noise@0 verbs:8-11 nouns:0-11 fp32")
    monkeypatch.setattr(Encoder, "encode", noise)
    lexicon.build(headwords=["porter"], headwords_only=True, headword_sample=4, verb_sample=4)
    assert decided.items() <= lines(lexicon).items()
    query = """SELECT left_context || keyword || right_context FROM concordance
               WHERE lemma = 'voler' AND placed"""
    assert len(placed := set(column(lexicon, query))) == 3 and placed <= encoded
    assert senses(lexicon)[first].gloss == "un"


def test_a_sense_whose_corpus_goes_is_kept_flagged_and_found_again(lexicon, tmp_path):
    first, second, *_ = senses(lexicon)
    pinned, whole = members(lexicon, second)[0], members(lexicon, first)
    lexicon.decide(c.PinExample(pinned))
    frames = senses(lexicon)[first].frames
    for name in CORPORA:
        lexicon.remove_corpus(name)
    lexicon.decide(c.EditSense(first, "un"))
    assert senses(lexicon)[first].frames == frames, "the published build still has its evidence"

    blocks = (
        (lexicon.home.path / "texts" / "presse.conllu").read_text(encoding="utf-8").split("\n\n")
    )
    rest = tmp_path / "rest.conllu"
    rest.write_text("\n\n".join(b for b in blocks if "\tvoler\t" not in b), encoding="utf-8")
    lexicon.add_corpus(rest)
    lexicon.build(max_loss=1)
    lexicon.build()
    kept = senses(lexicon)
    assert {sense.id: sense.flag for sense in kept.values()} == dict.fromkeys(
        (first, second), "no evidence"
    )
    assert kept[first].gloss == "un" and examples(kept[second])[0].occurrence_id == pinned
    with lexicon.database.snapshot() as connection:
        copies = connection.exec_driver_sql("SELECT count(*) FROM lexbuild.kept_sentence").scalar()
    assert copies <= 1 + len(blocks), "text that nothing needs goes with its corpus"

    for name in CORPORA:
        add(lexicon, name)
    lexicon.build()
    assert senses(lexicon)[first].flag is None
    assert len(set(whole) & set(members(lexicon, first))) > 0.8 * len(whole)


def test_decisions_made_during_a_build_are_in_it(lexicon, monkeypatch):
    first, second, third = three_senses(lexicon)
    moved = members(lexicon, first)[0]
    late = [
        [c.EditSense(third, "after the first replay")],
        [c.MoveOccurrences(second, [moved]), c.AddSense("porter", "x")],
    ]
    write_indexes, catch_up = building.write_indexes, publishing.catch_up

    def deciding_after(stage):
        def run(*arguments):
            stage(*arguments)
            if late:
                lexicon.decide(*late.pop())

        return run

    monkeypatch.setattr(building, "write_indexes", deciding_after(write_indexes))
    monkeypatch.setattr(publishing, "catch_up", deciding_after(catch_up))
    lexicon.build(granularity=3)
    assert lines(lexicon)[moved] == second
    assert senses(lexicon)[third].gloss == "after the first replay"
    assert [sense.gloss for sense in senses(lexicon, "porter").values()].count("x") == 1


def test_a_failed_build_or_replay_changes_nothing(lexicon, monkeypatch):
    first = next(iter(senses(lexicon)))
    lexicon.decide(c.SplitSense(first))
    before = dump(lexicon)

    def crash(*_):
        raise OSError("No space left on device")

    # Each is the last step: of a build's publication, and of a decision's replay.
    monkeypatch.setattr("lexbuild.pipeline.publishing.catch_up", crash)
    monkeypatch.setattr("lexbuild.curation.replay.update_assigned_senses", crash)
    for attempt in (
        lambda: lexicon.build(granularity=3),
        lambda: lexicon.decide(c.EditSense(first, "x")),
    ):
        with pytest.raises(OSError, match="No space"):
            attempt()
    assert dump(lexicon) == before and len(lexicon.sql("TABLE history")) == 1


def test_an_earlier_build_is_published_again_with_todays_decisions(lexicon):
    [earlier] = column(lexicon, "SELECT build_id FROM build WHERE status = 'published'")
    carrying = lines(lexicon, "porter")
    lexicon.remove_corpus("recit")
    lexicon.add_corpus(DEMO_CORPUS / "presse.conllu", name="other-verbs")  # They gain frames.
    lexicon.build(granularity=0.1, max_loss=1)
    assert {"entry", "sense", "frame"} <= {difference.what for difference in lexicon.diff()}
    [only] = senses(lexicon)
    lexicon.decide(c.EditSense(only, "today"))
    lexicon.publish(earlier)
    assert senses(lexicon)[only].gloss == "today"
    assert lines(lexicon, "porter").items() < carrying.items()
    with pytest.raises(LexbuildError, match="Build 1 is not kept"):
        lexicon.publish(1)


def test_a_release_never_changes(lexicon):
    first, second, *_ = senses(lexicon)
    lexicon.decide(c.MergeSenses(first, [second]), c.EditSense(first, "un"))
    present = dump(lexicon)
    lexicon.release("v1.0")
    frozen, entries = dump(lexicon, "v1.0"), lexicon.entries("voler")
    present["concordance"] = [
        row for row in present["concordance"] if '"sense_id": null' not in row
    ]
    assert frozen == present and lexicon.diff("v1.0") == []
    lexicon.undo()
    for name in CORPORA[1:]:
        lexicon.remove_corpus(name)
        lexicon.build(max_loss=1)
    assert dump(lexicon, "v1.0") == frozen and lexicon.entries("voler", "v1.0") == entries
    with pytest.raises(LexbuildError, match="already"):
        lexicon.release("v1.0")
    with pytest.raises(LexbuildError, match=r"The releases are: v1\.0"):
        lexicon.entries("voler", "v2")


def test_assigned_occurrences_get_senses_and_follow_later_decisions(lexicon):
    lexicon.build(headwords=["voler"], headwords_only=True, headword_sample=20, noun_sample=1)
    before = lines(lexicon)
    waiting = list(before.values()).count(None)
    assert waiting > 5 and lexicon.assign_senses("voler", limit=5) == 5
    assert lexicon.assign_senses("voler") == waiting - 5 and lexicon.assign_senses("voler") == 0
    assigned, (first, *others) = lines(lexicon), senses(lexicon)
    assert set(assigned.values()) == {first, *others}
    assert all(assigned[occurrence] == sense for occurrence, sense in before.items() if sense)
    lexicon.decide(c.MergeSenses(first, others))
    assert set(lines(lexicon).values()) == {first}
    lexicon.undo()
    assert lines(lexicon) == assigned


DICTIONARY = """\
Lemma;ID;Gloss;Examples
voler;v1;"dérober; prendre";On lui a volé son portefeuille. | Il vole de l'argent à ses parents.
voler;v1;;Des cambrioleurs ont [volé] un tableau.

chaparder;c1;dérober de petites choses;Le chat chaparde un poisson.
"""


def test_a_dictionarys_examples_draw_occurrences_and_the_rest_stays_induced(lexicon, tmp_path):
    stolen = set(members(lexicon, theft(lexicon)))
    table = tmp_path / "dictionary.csv"
    table.write_text(DICTIONARY, encoding="utf-8")
    imported, unattested = lexicon.import_dictionary(table).new_senses
    lexicon.build()
    found = senses(lexicon)
    assert (found[imported].outside_id, found[imported].gloss) == ("v1", "dérober; prendre")
    assert len(stolen & set(members(lexicon, imported))) > 0.8 * len(stolen)
    assert any(sense.status == "induced" and sense.share > 0.1 for sense in found.values())
    assert senses(lexicon, "chaparder")[unattested].flag == "no evidence"

    assert not lexicon.import_dictionary(table).decisions
    lexicon.decide(c.EditSense(imported, "an editor's"))
    table.write_text(DICTIONARY.replace("dérober", "chiper"), encoding="utf-8")
    assert [d.change.sense for d in lexicon.import_dictionary(table).decisions] == [unattested]


def test_a_dictionary_is_imported_whole_or_not_at_all_even_before_a_build(empty, tmp_path):
    table = tmp_path / "dictionary.tsv"
    for content, cause in [
        ("", "must name columns"),
        ("lemma\tid\nvoler\t\n", "line 2: A row needs a lemma and an id"),
        ("lemma\tid\nvoler\t1\nvoler\t\n", "line 3: A row needs a lemma and an id"),
    ]:
        table.write_text(content, encoding="utf-8")
        with pytest.raises(LexbuildError, match=cause):
            empty.import_dictionary(table)
    assert not empty.sql("TABLE history")
    table.write_text(DICTIONARY, encoding="utf-8")
    assert len(empty.import_dictionary(table).new_senses) == 2
