"""What lexbuild 0.2.0 stored opens whole. data/home-0.2.0/make.py says how it was made."""

import gzip
import json
from dataclasses import asdict
from pathlib import Path
from typing import get_args
from zipfile import ZipFile

import pytest
from curating import column, lines, senses, successor
from sqlalchemy import create_engine

from lexbuild import Held, Lexicon
from lexbuild.curation import changes
from lexbuild.methods.encoding.identity import EncoderIdentity
from lexbuild.settings import XLMR_ENCODER, Settings
from lexbuild.store import schema
from lexbuild.web import rebuilding

pytestmark = pytest.mark.slow

OLD = Path(__file__).parents[1] / "data" / "home-0.2.0"
SHOWN = json.loads(gzip.decompress((OLD / "shown.json.gz").read_bytes()))
OLD_SETTINGS = {"verb_sample": 24, "noun_sample": 1}


def fill_as_the_old_program_left_it(url):
    """Its tables, rows and views, put in place without any of today's backup code."""
    engine = create_engine(url.replace("postgresql://", "postgresql+psycopg://"))
    with ZipFile(OLD / "backup.zip") as archive, engine.begin() as connection:
        manifest = json.loads(archive.read("lexbuild-backup.json"))
        schema.create_tables(connection, manifest["revision"])
        server = connection.connection.driver_connection
        server.execute(gzip.decompress((OLD / "views.sql.gz").read_bytes()))
        for table, columns in manifest["tables"].items():
            names = ", ".join(f'"{name}"' for name in columns)
            with server.cursor().copy(f"COPY lexbuild.{table} ({names}) FROM STDIN") as copy:
                copy.write(archive.read(f"{table}.tsv"))
        for counter, value in manifest["counters"].items():
            server.execute("SELECT setval(%s, %s)", (f"lexbuild.{counter}", value))
    engine.dispose()


@pytest.fixture(params=["restored", "migrated in place"])
def old(request, databases, tmp_path):
    url = databases.create()
    lexicon = Lexicon(tmp_path / "home", url)
    if request.param == "restored":
        lexicon.restore(OLD / "backup.zip")
    else:
        fill_as_the_old_program_left_it(url)
    return lexicon


def check_views(lexicon, release):
    """Today's views may have more columns, but must give every old one its old value."""
    for view, old_rows in SHOWN[release or "lexicon"].items():
        rows = lexicon.sql(f"SELECT * FROM lexicon.{view}", release=release)
        rows = json.loads(json.dumps(rows, default=lambda moment: moment.timestamp()))
        if view == "noun_example" and release is None:
            rows = without_the_examples_that_come_back(rows, old_rows)
        assert len(rows) == len(old_rows), view
        shown = [{name: row[name] for name in old_rows[0]} for row in rows]
        assert sorted(shown, key=repr) == sorted(old_rows, key=repr), view


def without_the_examples_that_come_back(rows, old_rows):
    """An editor made one noun a person, and the old program hid its examples."""
    [noun] = [d["lemma"] for d in SHOWN["lexicon"]["history"] if d["kind"] == "SetSupersenses"]
    assert noun not in {row["lemma"] for row in old_rows}
    assert {row["supersense"] for row in rows if row["lemma"] == noun} == {"person"}
    return [row for row in rows if row["lemma"] != noun]


def test_the_old_lexicon_has_decisions_of_every_kind():
    kinds = {decision["kind"] for decision in SHOWN["lexicon"]["history"]}
    assert len(kinds) == 14 and kinds <= {kind.__name__ for kind in get_args(changes.Change)}


def test_every_view_and_the_release_show_what_they_showed(old):
    check_views(old, release=None)
    check_views(old, release="v1")
    retyped = old.sql("SELECT frame, slot FROM slot WHERE 'supersenses' = ANY(corrected)")
    assert retyped == [{"frame": "subj+obl:en", "slot": "subj"}]
    for descent in SHOWN["lexicon"]["sense_lineage"]:
        if descent["kind"] == "merge":
            assert successor(old, descent["sense_id"]) == descent["successor_id"]


def test_the_old_lexicon_reads_new_text_with_its_own_encoder_until_it_is_rebuilt(old, tmp_path):
    with old.database.snapshot() as connection:
        model = old.model(connection)
    assert model.encoder.name == XLMR_ENCODER
    assert model.encoder.identity.is_comparable_with(EncoderIdentity.from_key(model.build.encoder))

    # The workbench repeats an encoder that was chosen, but not the one that was the default.
    option, file = f"--encoder={XLMR_ENCODER}", tmp_path / "headwords.txt"
    assert option not in rebuilding._options_for(model.build.settings, file)
    assert option in rebuilding._options_for(asdict(Settings(encoder=XLMR_ENCODER)), file)


def written_by_editors(lexicon):
    queries = [
        """SELECT sense_id, gloss, status, registers, outside_id FROM verb_sense
           WHERE version > 0 ORDER BY 1""",
        "SELECT occurrence_id, lemma, sense_id FROM concordance WHERE placed ORDER BY 1",
        "SELECT DISTINCT occurrence_id, sentence FROM example WHERE pinned ORDER BY 1",
        "SELECT lemma, status, assignee, note FROM entry WHERE version > 0 ORDER BY 1",
        "SELECT lemma FROM hidden_entry",
        "SELECT lemma, ani FROM noun_signature WHERE curated",
    ]
    found = [lexicon.sql(query) for query in queries]
    assert all(found)
    return found


def test_editing_and_building_go_on_with_the_same_ids_and_decisions(old):
    work = written_by_editors(old)
    ids = column(old, "SELECT sense_id FROM verb_sense ORDER BY 1")
    main_ids = column(old, "SELECT sense_id FROM verb_sense WHERE share > 0.5")
    before = lines(old)
    released = old.entries("voler", "v1")
    assert None not in before.values(), "sense assign had been run"

    first, second, *_ = senses(old)
    old.decide(changes.MergeSenses(first, [second]), author="Cy")
    assert second not in senses(old)
    old.undo(author="Cy")
    assert lines(old) == before

    with pytest.raises(Held):
        old.build(**OLD_SETTINGS, min_frequency=10)
    old.build(**OLD_SETTINGS, min_frequency=2)
    # Another encoder draws the senses anew. Every id still leads to one, and the main ones stay.
    rebuilt = set(column(old, "SELECT sense_id FROM verb_sense"))
    assert {successor(old, sense) for sense in ids} <= rebuilt
    assert main_ids and set(main_ids) <= rebuilt
    assert lines(old).keys() == before.keys() and None not in lines(old).values()
    assert written_by_editors(old) == work
    assert old.entries("voler", "v1") == released

    only_released = {row["sense_id"] for row in SHOWN["v1"]["verb_sense"]} - set(ids)
    absent = column(old, "SELECT sense_id FROM sense_registry WHERE state = 'verb absent'")
    assert only_released and only_released == set(absent)
    old.build(**OLD_SETTINGS, min_frequency=1)
    assert set(column(old, "SELECT sense_id FROM verb_sense")) == {*rebuilt, *only_released}

    [old_undo] = [row for row in SHOWN["lexicon"]["history"] if row["kind"] == "Undo"]
    old.undo(old_undo["decision_id"], author="Bo")
    assert "Une glose reprise" in [sense.gloss for sense in senses(old, "porter").values()]
