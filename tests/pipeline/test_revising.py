"""A build that copies entries gives what a full build gives, and copies only when it may."""

import shutil

import pytest
from curating import column, dump, lexicon, members, senses
from sqlalchemy import text

from lexbuild.curation import changes as c
from lexbuild.pipeline import building, revising, verbs
from lexbuild.store import copying, tables

__all__ = ["lexicon"]


@pytest.fixture
def described(monkeypatch):
    """The verbs that builds describe, in this process."""
    induce, lemmas = verbs.induce_shard, []

    def noting(shard):
        lemmas.extend(task.lemma for task in shard.verbs)
        return induce(shard)

    monkeypatch.setattr(verbs, "induce_shard", noting)
    return lemmas


def rows_of(lexicon, build):
    """Every stored row of a build, by table."""
    rows = {}
    with lexicon.database.engine.connect() as connection:
        for table in tables.PER_BUILD:
            query = f"""SELECT (to_jsonb(own) - 'build_id')::text FROM {table.fullname} own
                        WHERE build_id = {build.id}"""
            rows[table.name] = sorted(connection.scalars(text(query)))
    return rows


def add_a_dictionary(lexicon):
    table = lexicon.home.path / "petit.tsv"
    rows = [
        "lemma\tid\tgloss\texamples",
        "voler\t1\tPrendre ce qui appartient à autrui.\tOn lui a volé son portefeuille.",
        "porter\t2\tAvoir sur soi un vêtement.\tElle porte une robe bleue.",
    ]
    table.write_text("\n".join(rows), encoding="utf-8")
    lexicon.dictionaries.add(table, "petit")


def move_a_line(lexicon):
    first, second = list(senses(lexicon))[:2]
    lexicon.decide(c.MoveOccurrences(second, members(lexicon, first)[:3]))


def test_every_table_of_a_build_is_copied_or_made_again():
    assert set(tables.PER_BUILD) - set(copying._COPIED_ROWS) == {tables.similar_sense}


def test_after_decisions_only_their_verbs_are_described_and_all_is_as_in_a_full_build(
    demo_copy, described
):
    demo_copy.build()  # The demo may have been kept from a run of other code.
    described.clear()
    demo_copy.decide(c.EditSense(next(iter(senses(demo_copy, "porter"))), label="mine"))
    move_a_line(demo_copy)
    demo_copy.decide(c.SetSupersenses("loi", ["animal"]))
    demo_copy.decide(c.EditEntry("livre", pos="NOUN", note="to check"))
    before = dump(demo_copy, views=["slot_type"])

    revised = demo_copy.build()
    revised_rows = rows_of(demo_copy, revised)
    assert {"porter", "voler", "adopter"} <= set(described)
    assert len(described) < revised.verbs / 4
    assert dump(demo_copy, views=["slot_type"]) != before, "the noun types its slots anew"

    described.clear()
    full = demo_copy.build(full=True)
    assert len(described) == full.verbs
    assert (revised.verbs, revised.senses, revised.nouns) == (full.verbs, full.senses, full.nouns)
    assert revised_rows == rows_of(demo_copy, full)


def test_links_to_dictionaries_and_assigned_senses_are_as_in_a_full_build(lexicon, described):
    few = {"verb_sample": 10, "noun_sample": 1, "min_frequency": 10, "max_loss": 1}
    add_a_dictionary(lexicon)
    lexicon.build(**few)
    assert lexicon.assign_senses() > 0
    lexicon.decide(c.EditSense(next(iter(senses(lexicon))), gloss="dérober"))
    described.clear()
    revised_rows = rows_of(lexicon, lexicon.build(**few))
    assert described == ["voler"]
    for table in ("dictionary_fit", "sense_link", "assigned_use"):
        assert any('"porter"' in row for row in revised_rows[table]), table
    assert revised_rows == rows_of(lexicon, lexicon.build(**few, full=True))


def test_a_decision_and_its_undoing_each_bring_their_verb_back_once(lexicon, described):
    before = dump(lexicon)
    lexicon.build()
    assert (described, dump(lexicon)) == ([], before)

    move_a_line(lexicon)
    lexicon.build()
    lexicon.build()
    assert described == ["voler"]

    lexicon.decide(c.Undo(column(lexicon, "SELECT max(decision_id) FROM history")[0]))
    lexicon.build()
    assert (described, dump(lexicon)) == (["voler", "voler"], before)


def test_copied_verbs_get_new_labels_and_keep_those_of_editors(lexicon, described, monkeypatch):
    mine = next(iter(senses(lexicon)))
    lexicon.decide(c.EditSense(mine, label="mine"))
    lexicon.build()
    described.clear()

    label = verbs.link_and_label
    monkeypatch.setattr(verbs, "link_and_label", lambda *given: dict.fromkeys(label(*given), "new"))
    lexicon.build()
    assert not described
    assert column(lexicon, "SELECT sense_id FROM verb_sense WHERE label <> 'new'") == [mine]


def change_a_setting(lexicon):
    lexicon.home.settings_file.write_text("[build]\ngranularity = 1.1")


def remove_a_corpus(lexicon):
    lexicon.remove_corpus("pratique")


def let_a_corpus_come_and_go(lexicon):
    """Its analyses stay with the sentences that another corpus has too."""
    written = (lexicon.home.path / "texts" / "presse.conllu").read_text(encoding="utf-8")
    other = lexicon.home.path / "texts" / "other.conllu"
    other.write_text(written.replace("\tobj\t", "\tdep\t"), encoding="utf-8")
    lexicon.add_corpus(other, name="other")
    lexicon.remove_corpus("other")


def purge_a_corpus_that_had_gone(lexicon):
    lexicon.remove_corpus("demo", purge=True)


def give_a_rare_noun_an_entry(lexicon):
    lexicon.home.settings_file.write_text("[build]\nmin_frequency = 2\nmax_loss = 1")
    before = set(column(lexicon, "SELECT lemma FROM entry WHERE pos = 'NOUN'"))
    earlier = column(lexicon, "SELECT build_id FROM build WHERE status = 'published'")[0]
    later = lexicon.build().id
    rare = min(before - set(column(lexicon, "SELECT lemma FROM entry")))
    lexicon.publish(earlier)
    lexicon.decide(c.EditEntry(rare, pos="NOUN", note="worth an entry"))
    lexicon.publish(later)


def delete_the_vectors(lexicon):
    shutil.rmtree(lexicon.home.path / "vectors")


def cut_the_workings_short(lexicon):
    for file in (lexicon.home.path / "workings").glob("*/*"):
        file.write_bytes(file.read_bytes()[:100])


@pytest.mark.parametrize(
    "change",
    [
        change_a_setting,
        remove_a_corpus,
        add_a_dictionary,
        let_a_corpus_come_and_go,
        purge_a_corpus_that_had_gone,
        give_a_rare_noun_an_entry,
        delete_the_vectors,
        cut_the_workings_short,
    ],
)
def test_anything_else_that_is_new_calls_for_a_full_build(lexicon, change, monkeypatch):
    class Full(Exception):
        pass

    def stop(*_):
        raise Full

    change(lexicon)
    monkeypatch.setattr(building, "_describe", stop)
    with pytest.raises(Full):
        lexicon.build()


def test_a_copied_build_stands_alone_once_its_original_is_dropped(lexicon):
    query = members(lexicon, next(iter(senses(lexicon))))[0]
    before, found = dump(lexicon), lexicon.similar(query)
    lexicon.build(keep_builds=1)
    assert (dump(lexicon), lexicon.similar(query)) == (before, found)
    for folder in ("index", "workings"):
        assert len(list((lexicon.home.path / folder).iterdir())) == 1


def test_a_failed_copy_leaves_the_published_lexicon(lexicon, monkeypatch):
    def fail(*_):
        raise OSError("No space left on device")

    move_a_line(lexicon)
    before = dump(lexicon)
    with monkeypatch.context() as patch:
        patch.setattr(revising, "copy_indexes", fail)
        with pytest.raises(OSError, match="No space"):
            lexicon.build()
    assert dump(lexicon) == before
    assert rows_of(lexicon, lexicon.build()) == rows_of(lexicon, lexicon.build(full=True))
