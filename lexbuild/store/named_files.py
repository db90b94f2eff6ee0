"""The files and folders that a lexicon's settings name: in lexbuild.toml, in builds and in jobs."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import psycopg
from psycopg.types.json import Jsonb

from lexbuild.settings import FILE_SETTINGS, is_encoder_path

Keys = list[str | int]
"""The way to a value in nested tables and lists, such as ["export", 0, "profile"]."""


@dataclass(frozen=True)
class Mention:
    """One setting that names a file or a folder."""

    kind: Literal["settings", "build", "job"]
    owner: str
    """The build's id, or the job's name."""
    keys: Keys
    path: str
    """Absolute, on the machine where the setting was read."""


def mentions_in_settings(build_table: dict[str, Any], home: Path) -> Iterator[Mention]:
    for key, path in _named_by_build_table(build_table, home):
        yield Mention("settings", owner="", keys=["build", key], path=str(path))


def mentions_in_builds(server: psycopg.Connection[Any], home: Path) -> Iterator[Mention]:
    for build_id, settings in server.execute("SELECT id, settings FROM lexbuild.build ORDER BY id"):
        for key, path in _named_by_build_table(settings, home):
            # A build stores whole paths. Anything else is the name of a model on the Hub.
            if Path(settings[key]).is_absolute():
                yield Mention("build", owner=str(build_id), keys=[key], path=str(path))


def mentions_in_jobs(server: psycopg.Connection[Any]) -> Iterator[Mention]:
    """Not the corpora that jobs watch, whose text is in the database, nor what they export."""
    query = "SELECT name, path, definition FROM lexbuild.job WHERE due_at IS NOT NULL ORDER BY name"
    for name, job_file, definition in server.execute(query):
        for keys, path in _named_by_job(json.loads(definition), Path(job_file).parent):
            yield Mention("job", owner=name, keys=keys, path=str(path))


def repoint_stored(server: psycopg.Connection[Any], mention: Mention, path: Path) -> None:
    """Make a build's or a job's setting name another path."""
    if mention.kind == "build":
        update = "UPDATE lexbuild.build SET settings = jsonb_set(settings, %s, %s) WHERE id = %s"
        server.execute(update, (mention.keys, Jsonb(str(path)), int(mention.owner)))
    else:
        query = "SELECT definition FROM lexbuild.job WHERE name = %s"
        [(definition,)] = server.execute(query, (mention.owner,))
        content = json.loads(definition)
        table = content
        for key in mention.keys[:-1]:
            table = table[key]
        table[mention.keys[-1]] = str(path)
        update = "UPDATE lexbuild.job SET definition = %s WHERE name = %s"
        server.execute(update, (json.dumps(content, ensure_ascii=False), mention.owner))


def locate(value: str, folder: Path) -> Path:
    """What a setting names, if it is written in a file of this folder."""
    return (folder / Path(value).expanduser()).resolve()


def _named_by_build_table(table: dict[str, Any], folder: Path) -> Iterator[tuple[str, Path]]:
    for key in (*FILE_SETTINGS, "headwords", "encoder"):
        value = table.get(key)
        if not value or not isinstance(value, str):
            continue
        if key != "encoder" or is_encoder_path(value, folder):
            yield key, locate(value, folder)


def _named_by_job(job: dict[str, Any], folder: Path) -> Iterator[tuple[Keys, Path]]:
    for key, path in _named_by_build_table(job.get("build", {}), folder):
        yield ["build", key], path
    # A parser or a profile may also be given by name.
    for number, corpus in enumerate(job.get("corpus", [])):
        if "parser" in corpus and locate(corpus["parser"], folder).is_dir():
            yield ["corpus", number, "parser"], locate(corpus["parser"], folder)
    for number, export in enumerate(job.get("export", [])):
        if "profile" in export and locate(export["profile"], folder).is_file():
            yield ["export", number, "profile"], locate(export["profile"], folder)
