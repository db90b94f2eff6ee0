"""A backup carries the files that settings name, to a machine where the originals are gone."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
from made_up_heads import heads_trained_on

from lexbuild import LexbuildError, Lexicon
from lexbuild.scheduling.runs import add_job, job_of_run
from lexbuild.settings import read_settings

SEEDS = "[living]\nenfant, médecin, chien, ministre\n[thing]\nvoiture, porte, maison, table\n"
JOB = """
schedule = "0 2 * * *"
time_zone = "Europe/Paris"
[build]
seeds = "seeds.txt"
headwords = "verbs.txt"
[[export]]
format = "lmf"
path = "lexicon.xml"
profile = "profile.toml"
"""


@pytest.fixture
def new(databases, tmp_path):
    return Lexicon(tmp_path / "new", databases.create(), quiet=False)


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "backup.zip"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def settings_of(lexicon):
    return read_settings(lexicon.home.settings_file, {})


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def rewrite_manifest(backup, change):
    with zipfile.ZipFile(backup) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["lexbuild-backup.json"])
    change(manifest)
    members["lexbuild-backup.json"] = json.dumps(manifest)
    with zipfile.ZipFile(backup, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def test_a_home_with_its_own_seeds_and_heads_builds_after_a_restore(
    demo_copy, new, backup, tmp_path
):
    write(demo_copy.home.path / "lists/seeds.txt", SEEDS)
    heads = tmp_path / "heads.npz"
    with demo_copy.database.snapshot() as connection:
        heads_trained_on(demo_copy.model(connection).build.encoder).save(heads)
    trained = heads.read_bytes()
    settings = f'[build]\nseeds = "lists/seeds.txt"  # Ours.\nheads = "{heads}"\n'
    write(demo_copy.home.settings_file, settings)
    demo_copy.build()
    demo_copy.backup(backup)
    shutil.copytree(demo_copy.home.path / "vectors", new.home.path / "vectors")  # To save time.
    shutil.rmtree(demo_copy.home.path)
    heads.unlink()

    new.restore(backup)
    assert 'seeds = "lists/seeds.txt"  # Ours.' in new.home.settings_file.read_text()
    assert not heads.exists() and not demo_copy.home.path.exists()
    with new.database.snapshot() as connection:
        stored = new.model(connection).build.settings
    assert Path(stored["seeds"]).read_text(encoding="utf-8") == SEEDS
    assert Path(stored["heads"]).read_bytes() == trained
    new.build()
    classes = new.sql("SELECT DISTINCT supersense FROM noun_supersense WHERE inventory = 'custom'")
    assert {row["supersense"] for row in classes} == {"living", "thing"}


def test_a_scheduled_job_finds_its_files_after_a_restore(empty, new, backup, tmp_path):
    folder = tmp_path / "jobs"
    write(folder / "seeds.txt", SEEDS)
    write(folder / "verbs.txt", "voler\n")
    write(folder / "profile.toml", "min_frequency = 7\n")
    add_job(empty.database, write(folder / "nightly.toml", JOB), now=True)
    empty.backup(backup)
    shutil.rmtree(folder)
    new.restore(backup)
    job = job_of_run(new.database, 1)
    assert Path(job.settings["seeds"]).read_text(encoding="utf-8") == SEEDS
    assert job.settings["headwords"] == ("voler",)
    assert job.exports[0].selection.min_frequency == 7


def test_an_encoders_folder_and_files_of_one_name_are_kept_apart(empty, new, backup, tmp_path):
    write(tmp_path / "a/model/config.json", "{}")
    write(tmp_path / "a/model/.git/HEAD", "")
    write(tmp_path / "a/own", "seeds")
    write(tmp_path / "a/b/own", "labels")
    lines = 'encoder = "../a/model"\r\nseeds = "../a/own"\r\npaper_labels = "../a/b/own"\r\n'
    write(empty.home.settings_file, "\ufeff[build]\r\n" + lines)
    empty.backup(backup)
    shutil.rmtree(tmp_path / "a")
    new.restore(backup)
    settings = settings_of(new)
    assert [file.name for file in Path(settings.encoder).iterdir()] == ["config.json"]
    assert Path(settings.seeds).read_text() == "seeds"
    assert Path(settings.paper_labels).read_text() == "labels"


def test_a_restore_overwrites_nothing_and_follows_no_link(empty, new, backup, tmp_path, capsys):
    write(empty.home.path / "seeds.txt", "old seeds")
    write(empty.home.path / "models/heads.npz", "old heads")
    write(empty.home.settings_file, '[build]\nseeds = "seeds.txt"\nheads = "models/heads.npz"\n')
    empty.backup(backup)
    write(new.home.path / "seeds.txt", "new seeds")
    write(new.home.settings_file, "[build]\n")
    (tmp_path / "elsewhere").mkdir()
    (new.home.path / "models").symlink_to(tmp_path / "elsewhere")
    before = files_in(new.home.path)

    new.restore(backup)
    assert before.items() <= files_in(new.home.path).items()
    assert not files_in(tmp_path / "elsewhere")
    (offered,) = new.home.path.glob("restored/*/lexbuild.toml")
    assert str(offered) in capsys.readouterr().err
    offered.replace(new.home.settings_file)
    assert Path(settings_of(new).seeds).read_text() == "old seeds"
    assert Path(settings_of(new).heads).read_text() == "old heads"


def test_a_path_that_leads_out_of_the_home_is_refused_and_nothing_stays(empty, new, backup):
    write(empty.home.path / "seeds.txt", SEEDS)
    write(empty.home.path / "heads.npz", "heads")
    write(empty.home.settings_file, '[build]\nseeds = "seeds.txt"\nheads = "heads.npz"\n')
    empty.backup(backup)

    def lead_out(manifest):
        last = manifest["files"][-1]
        last["members"] = dict.fromkeys(last["members"], "../../../escaped")

    rewrite_manifest(backup, lead_out)
    with pytest.raises(LexbuildError, match="damaged"):
        new.restore(backup)
    assert not files_in(new.home.path) and not (new.home.path.parent / "escaped").exists()


@pytest.mark.parametrize("place", ["../escaped", "database/port", "scratch/shard"])
def test_a_backup_cannot_choose_a_place_that_is_not_the_users(empty, new, backup, place):
    write(empty.home.path / "seeds.txt", SEEDS)
    write(empty.home.settings_file, '[build]\nseeds = "seeds.txt"\n')
    empty.backup(backup)
    rewrite_manifest(backup, lambda manifest: manifest["files"][0].update(in_home=place))
    new.restore(backup)
    assert settings_of(new).seeds == str(new.home.path / "restored/1/seeds.txt")


@pytest.mark.parametrize(
    ("settings", "warning"), [('[build]\nseeds = "gone.txt"', "gone.txt"), ("[build", "TOML")]
)
def test_faulty_settings_are_reported_but_do_not_stop_a_backup(
    new, empty, backup, capsys, settings, warning
):
    write(new.home.settings_file, settings)
    new.backup(backup)
    assert warning in capsys.readouterr().err
    empty.restore(backup)
    assert empty.home.settings_file.read_text() == settings
