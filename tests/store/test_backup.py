import zipfile

import psycopg
import pytest
from conftest import content, run_cli
from sqlalchemy import create_engine, make_url, text

from lexbuild import LexbuildError, Lexicon
from lexbuild.curation.changes import EditSense
from lexbuild.store import schema
from lexbuild.store.server import conninfo


def gloss(lexicon, words):
    sense = lexicon.entries("voler")[0].senses[0]
    lexicon.decide(EditSense(sense.id, gloss=words), author="Ana")


def test_a_backup_carries_everything_to_another_server(demo_copy, empty, tmp_path):
    gloss(demo_copy, "prendre\tà \\N autrui")
    demo_copy.release("v1")
    demo_copy.home.settings_file.write_text("[build]\nverb_sample = 100\n")
    backup, restored = tmp_path / "été.zip", Lexicon(tmp_path / "new", empty.home.database_url)
    assert run_cli(demo_copy, "db", "backup", backup).returncode == 0
    assert backup.stat().st_mode & 0o077 == 0
    assert run_cli(restored, "db", "restore", backup).returncode == 0
    assert content(restored) == content(demo_copy)
    assert restored.entries("voler", "v1") == demo_copy.entries("voler")
    assert restored.sql("TABLE history") == demo_copy.sql("TABLE history")
    assert restored.home.settings_file.read_text() == "[build]\nverb_sample = 100\n"
    restored.undo(author="Ana")
    restored.release("v2")
    assert restored.entries("voler")[0].senses[0].gloss is None
    with pytest.raises(LexbuildError, match="lexbuild build"):
        restored.similar("Il a [volé] ma montre.")
    with pytest.raises(LexbuildError, match="never overwrites"):
        restored.restore(backup)


def test_a_damaged_backup_changes_nothing(demo, empty, tmp_path):
    demo.backup(backup := tmp_path / "backup.zip")
    whole = bytearray(backup.read_bytes())
    with zipfile.ZipFile(backup) as archive:
        whole[archive.getinfo("verb_use.tsv").header_offset + 500] ^= 0xFF
    for damaged in (whole, whole[:-100]):
        backup.write_bytes(damaged)
        with pytest.raises(LexbuildError, match=r"damaged|cut short"):
            empty.restore(backup)
    assert empty.corpora() == []
    with pytest.raises(LexbuildError, match="is not a backup"):
        demo.backup(backup)


def test_a_first_release_is_backed_up_then_migrated_whole(demo_copy, databases, tmp_path):
    gloss(demo_copy, "dérober")
    with demo_copy.database.engine.begin() as connection:  # The first release had no such spans.
        connection.execute(text("UPDATE lexbuild.example SET arguments = '[]'"))
    old = make_url(databases.create()).set(drivername="postgresql+psycopg")
    with create_engine(old).begin() as connection:
        schema.create_tables(connection, "0001")
        columns = connection.execute(
            text("""SELECT table_name, string_agg(quote_ident(column_name), ',')
                    FROM information_schema.columns
                    WHERE table_schema = 'lexbuild' AND table_name <> 'alembic_version'
                    GROUP BY 1 ORDER BY ('lexbuild.' || table_name)::regclass""")
        ).all()
    with (
        psycopg.connect(conninfo(demo_copy.database.engine.url)) as source,
        psycopg.connect(conninfo(old)) as target,
    ):
        for table, names in columns:
            with (
                source.cursor().copy(f"COPY lexbuild.{table} ({names}) TO STDOUT") as rows,
                target.cursor().copy(f"COPY lexbuild.{table} ({names}) FROM STDIN") as copy,
            ):
                for row in rows:
                    copy.write(row)
    migrated = Lexicon(tmp_path / "migrated", old.render_as_string(hide_password=False))
    assert content(migrated) == content(demo_copy)

    (backup,) = (tmp_path / "migrated" / "backups").glob("revision-0001-*.zip")
    restored = Lexicon(tmp_path / "restored", databases.create())
    restored.restore(backup)
    assert content(restored) == content(demo_copy)
