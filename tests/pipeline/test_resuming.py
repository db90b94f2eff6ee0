"""Stopped work goes on where it stopped, here or on a cluster, and old work is pruned."""

import errno
import json
from pathlib import Path

import pytest
from conftest import content, wait_until
from sqlalchemy import text

from lexbuild import LexbuildError
from lexbuild.cli.demo import DEMO_CORPUS
from lexbuild.corpus import batches, loading
from lexbuild.curation.changes import EditSense
from lexbuild.methods.encoding.encoder import Encoder
from lexbuild.pipeline import clauses, verbs
from lexbuild.tagging import vector_cache


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(verbs, "_OCCURRENCES_PER_SHARD", 400)


def test_a_full_disk_costs_only_the_unfinished_shard(demo, demo_copy, small_shards, monkeypatch):
    induce, induced = verbs.induce_shard, []

    def until_full(shard):
        if len(induced) == 2:
            induced.append(None)
            raise OSError(errno.ENOSPC, "No space left on device")
        induced.append(shard.verbs[0].lemma)
        return induce(shard)

    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    monkeypatch.setattr(verbs, "induce_shard", until_full)
    with pytest.raises(OSError, match="No space"):
        demo_copy.build(full=True)
    monkeypatch.setattr(clauses, "read_clauses", None)
    demo_copy.build(full=True)
    assert len(induced) == len(set(induced)) > 3
    assert content(demo_copy) == content(demo)
    assert not list((demo_copy.home.path / "scratch").iterdir())


def test_a_stopped_load_does_not_parse_its_finished_shards_again(empty, tmp_path, monkeypatch):
    prepare, parsed = loading.prepare, []

    def until_stopped(analyser, task):
        parsed.append(next(task.passages()).content)
        if len(parsed) == 3:
            raise KeyboardInterrupt
        return prepare(analyser, task)

    monkeypatch.setattr(batches, "_BATCH_SENTENCES", 2)
    monkeypatch.setattr(loading, "prepare", until_stopped)
    (tmp_path / "a.txt").write_text("".join(f"Elle lit {n} livres.\n" for n in range(8)))
    with pytest.raises(KeyboardInterrupt):
        empty.add_corpus(tmp_path / "a.txt")
    assert empty.corpora() == []
    assert empty.add_corpus(tmp_path / "a.txt").new_sentences == 8
    assert parsed == [f"Elle lit {n} livres." for n in (0, 2, 4, 4, 6)]
    assert not list((empty.home.path / "scratch").iterdir())


def test_two_dask_workers_one_killed_give_the_local_lexicon(
    demo, empty, small_shards, start, tmp_path, monkeypatch
):
    loopback = ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard")
    options = (*loopback, "--scheduler-file", file := tmp_path / "scheduler.json")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    start(empty, "scheduler", "--port", 0, *options, module="dask_node")
    alone = ("--nthreads", 1, "--no-nanny", "--local-directory", tmp_path)
    workers = [start(empty, "worker", *alone, *options, module="dask_node") for _ in range(2)]
    address = json.loads(wait_until(lambda: file.exists() and file.read_text()))["address"]

    write, shards = vector_cache.map_in_order, []

    def killing_midway(*arguments, **options):
        for result in write(*arguments, **options):
            workers[0].kill()
            shards.append(result)
            yield result

    monkeypatch.setattr(vector_cache, "_STEPS_PER_SHARD", 1)
    monkeypatch.setattr(vector_cache, "map_in_order", killing_midway)
    monkeypatch.setattr(Encoder, "encode", None)
    with empty.cluster(address):
        empty.add_corpus(DEMO_CORPUS, name="demo")
        empty.build()
    assert len(shards) > 2
    assert content(empty) == content(demo)


def test_an_address_that_is_none_is_named(empty):
    with pytest.raises(LexbuildError, match="not an address"), empty.cluster("pigeon://loft"):
        pass


def test_retention_spares_what_curation_needs(demo, demo_copy, tmp_path):
    def cached():
        with demo_copy.database.engine.connect() as connection:
            listed = connection.execute(text("SELECT name, vectors FROM lexbuild.vector_shard"))
            return dict(listed.all())

    sense = demo_copy.entries("voler")[0].senses[0]
    demo_copy.decide(EditSense(sense.id, gloss="dérober"), author="Ana")
    demo_copy.release("v1")
    released, before = demo_copy.entries("voler"), cached()
    demo_copy.remove_corpus("demo")
    blocks = (DEMO_CORPUS / "presse.conllu").read_text().split("\n\n")
    (tmp_path / "few.conllu").write_text("\n\n".join(blocks[:20]))
    demo_copy.add_corpus(tmp_path / "few.conllu")
    demo_copy.build(keep_builds=1, keep_vectors_days=0, max_loss=1)
    assert demo_copy.sql("SELECT build_id FROM build WHERE kept") == [{"build_id": 2}]
    assert demo_copy.entries("voler", "v1") == released
    assert sum(cached().values()) > 0.9 * sum(before.values())
    assert len(list((demo_copy.home.path / "index").iterdir())) == 1


def test_vectors_of_removed_text_go_once_they_are_old(demo_copy, tmp_path):
    def size():
        return sum(file.stat().st_size for file in (demo_copy.home.path / "vectors").iterdir())

    before = size()
    demo_copy.remove_corpus("demo")
    demo_copy.add_corpus(DEMO_CORPUS / "presse.conllu")
    demo_copy.build(keep_builds=1, max_loss=1)
    assert size() == before
    found = demo_copy.similar("Le Sénat a [adopté] la loi.")
    assert demo_copy.build(keep_vectors_days=0).encoded_sentences == 0
    assert size() < before / 2
    assert demo_copy.similar("Le Sénat a [adopté] la loi.") == found


def test_a_shard_that_has_lost_a_file_is_encoded_again_and_then_dropped(demo_copy):
    demo_copy.remove_corpus("demo")
    demo_copy.add_corpus(DEMO_CORPUS / "presse.conllu")
    folder = demo_copy.home.path / "vectors"
    for file in folder.glob("*.sentences.npy"):
        file.unlink()
    damaged = set(folder.iterdir())
    built = demo_copy.build(
        headwords=["voler"], headwords_only=True, max_loss=1, keep_vectors_days=0
    )
    assert built.encoded_sentences > 0
    assert not damaged & set(folder.iterdir())
