import signal
import subprocess
import sys
import time

import pytest
from conftest import content, environment_of, run_cli

from lexbuild import LexbuildError, Lexicon
from lexbuild.cli.demo import DEMO_CORPUS
from lexbuild.pipeline import building, clauses, verbs


def last_build(lexicon):
    (row,) = lexicon.sql("SELECT status, error FROM build ORDER BY build_id DESC LIMIT 1")
    return row


def test_every_view_has_rows_and_every_verb_a_sense(demo):
    assert all(content(demo).values())
    assert not demo.sql(
        """SELECT lemma FROM entry LEFT JOIN verb_sense USING (lemma) WHERE pos = 'VERB'
           GROUP BY lemma HAVING abs(coalesce(sum(share), 0) - 1) > 1e-4"""
    )


def test_the_concordance_gives_back_the_written_text(demo):
    lines = demo.sql("SELECT left_context || keyword || right_context AS text FROM concordance")
    written = "".join(file.read_text() for file in DEMO_CORPUS.glob("*.conllu"))
    assert all(f"# text = {line['text']}\n" in written for line in lines)
    assert demo.sql("SELECT 1 FROM concordance WHERE lemma = 'voler' AND keyword = 'volé'")


def test_a_rebuild_encodes_nothing_and_changes_nothing(demo, demo_copy):
    assert demo_copy.build(full=True).encoded_sentences == 0
    assert content(demo_copy) == content(demo)


def test_workers_and_the_order_of_files_make_no_difference(demo, demo_copy, monkeypatch):
    demo_copy.remove_corpus("demo")
    demo_copy.add_corpus(*sorted(DEMO_CORPUS.glob("*.conllu"), reverse=True), name="demo")
    monkeypatch.setattr(clauses, "_SENTENCES_PER_TASK", 100)
    monkeypatch.setattr(verbs, "_OCCURRENCES_PER_SHARD", 100)
    demo_copy.build()
    assert content(demo_copy) == content(demo)


def test_headwords_alone_restrict_the_build(demo_copy, tmp_path):
    (tmp_path / "list.txt").write_bytes("\ufeffvoler\r\n\r\n# nouns\r\nlivre \r\nzzz".encode())
    options = ["--headwords", tmp_path / "list.txt", "--headwords-only", "--verb-sample", 5]
    done = run_cli(demo_copy, "build", *options)
    assert "Not in the corpus: zzz" in done.stdout
    entries = demo_copy.sql("SELECT lemma FROM entry ORDER BY 1")
    assert entries == [{"lemma": "livre"}, {"lemma": "voler"}]
    assert demo_copy.entries("voler")[0].senses[0].sample_size > 40


def test_shares_come_from_the_lowest_hashes_alone(demo_copy):
    demo_copy.build(verb_sample=10)
    lines = demo_copy.sql("SELECT * FROM concordance WHERE lemma = 'porter'")
    lines.sort(
        key=lambda line: int.from_bytes(bytes.fromhex(line["occurrence_id"][:16]), signed=True)
    )
    assert [line["sampled"] for line in lines] == [True] * 10 + [False] * (len(lines) - 10)
    for sense in demo_copy.entries("porter")[0].senses:
        sampled = sum(line["sense_id"] == sense.id for line in lines[:10])
        assert (sense.share, sense.sample_size) == (pytest.approx(sampled / 10), 10)


def test_a_failed_build_leaves_the_previous_lexicon(demo, demo_copy, monkeypatch):
    def fail(run):
        assert content(demo_copy) == content(demo)
        raise OSError("No space left on device")

    monkeypatch.setattr(building, "write_indexes", fail)
    with pytest.raises(OSError, match="No space"):
        demo_copy.build(headwords=["voler"])
    assert content(demo_copy) == content(demo)
    assert last_build(demo_copy) == {"status": "failed", "error": "No space left on device"}


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_build_leaves_the_previous_lexicon(demo, demo_copy, stop):
    command = [sys.executable, "-m", "lexbuild", "build", "--granularity", "3"]
    build = subprocess.Popen(command, env=environment_of(demo_copy))
    while last_build(demo_copy)["status"] != "running":
        assert build.poll() is None
        time.sleep(0.01)
    build.send_signal(signal.SIGSTOP)
    with pytest.raises(LexbuildError, match="Another lexbuild"):
        demo_copy.remove_corpus("demo")
    build.send_signal(stop)
    build.send_signal(signal.SIGCONT)
    assert build.wait() != 0
    assert content(demo_copy) == content(demo)
    demo_copy.build(headwords=["voler"], headwords_only=True)
    statuses = [row["status"] for row in demo_copy.sql("SELECT * FROM build ORDER BY build_id")]
    assert statuses == ["superseded", "failed", "published"]


def test_an_empty_build_says_why_and_leaves_the_previous_lexicon(demo, demo_copy):
    with pytest.raises(LexbuildError, match="None of the headwords"):
        demo_copy.build(headwords=["zzz"])
    with pytest.raises(LexbuildError, match="occurrences that an entry needs"):
        demo_copy.build(min_frequency=10_000)
    demo_copy.remove_corpus("demo")
    with pytest.raises(LexbuildError, match="corpus add"):
        demo_copy.build()
    assert demo_copy.entries("voler") == demo.entries("voler")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("[build]\nverb_samples = 3", "Did you mean verb_sample"),
        ("[build]\nverb_sample = 0", "whole number from 1"),
        ("[build]\nrecipe = 'best'", "one of default"),
        ("verb_sample = 3", r"under a line \[build\]"),
        ("[build", "not valid TOML"),
    ],
)
def test_a_mistake_in_the_settings_is_named(tmp_path, settings, message):
    (tmp_path / "lexbuild.toml").write_text(settings)
    with pytest.raises(LexbuildError, match=message):
        Lexicon(tmp_path).build()


@pytest.mark.slow
def test_a_language_without_a_pack_gets_senses_and_frames(empty, tmp_path):
    rows = "1 {0} {0} NOUN _ _ 2 nsubj _ _\n2 come comer VERB _ _ 0 root _ _\n"
    rows += "3 {1} {1} NOUN _ _ 2 obj _ _"
    meals = [("gato", "pescado"), ("niño", "pan"), ("vaca", "hierba")]
    (tmp_path / "es.conllu").write_text(
        "\n\n".join(rows.format(*m) for m in meals).replace(" ", "\t")
    )
    empty.add_corpus(tmp_path / "es.conllu", lang="es")
    empty.build()
    (verb,) = empty.entries("comer")
    assert [frame.frame for frame in verb.senses[0].frames] == ["subj+obj"]


@pytest.mark.slow
def test_from_raw_text_to_an_export(empty, tmp_path):
    text = "Le Sénat a adopté la loi. Les députés adoptent le budget. Elle donne du pain au chien."
    (tmp_path / "débats.txt").write_text(text)
    for arguments in (
        ("corpus", "add", tmp_path / "débats.txt"),
        ("build",),
        ("export", "tsv", "-o", tmp_path / "out"),
    ):
        done = run_cli(empty, *arguments)
        assert done.returncode == 0, done.stderr
    assert "\tadopter\t" in (tmp_path / "out" / "senses.tsv").read_text()
    assert "Elle donne du pain au chien." in (tmp_path / "out" / "examples.tsv").read_text()
    assert empty.entries("adopter")[0].frames[0].frame == "subj+obj"
