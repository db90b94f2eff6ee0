"""Read a job file, and name the key of any mistake in it."""

import re
from dataclasses import asdict, fields
from datetime import UTC, datetime
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import available_timezones

from croniter import CroniterError

from lexbuild.errors import LexbuildError
from lexbuild.exchange.selection import Selection, choose_selection
from lexbuild.files import plain_name, read_list, read_toml
from lexbuild.names import check_name
from lexbuild.scheduling.job_keys import CorpusKeys, ExportKeys, JobKeys, TomlTable
from lexbuild.scheduling.schedule import Schedule
from lexbuild.settings import FILE_SETTINGS, check_settings, locate
from lexbuild.validation import naming_the_key, validate

# Either a word such as @daily, or five fields. Croniter would also take six, with seconds.
_CRON = re.compile(r"@\w+|(\S+\s+){4}\S+")


class JobFileError(LexbuildError):
    pass


class Watched(NamedTuple):
    """A file or folder that a job keeps a corpus in step with."""

    path: Path
    name: str
    options: dict[str, Any]
    """How to load it, as keywords of `add_corpus`."""


class JobExport(NamedTuple):
    format: str
    path: Path
    """It may hold `{release}`."""
    selection: Selection
    overwrite: bool


class Job(NamedTuple):
    name: str
    path: Path
    content: TomlTable
    schedule: Schedule | None
    corpora: list[Watched]
    settings: dict[str, Any] | None
    """None for a job that only releases and exports."""
    release: str | None
    """A name, which may hold strftime's codes."""
    exports: list[JobExport]
    scheduler: str | None


def read_job(path: Path, content: TomlTable | None = None) -> Job:
    """`content` is what the file held when it was added."""
    try:
        if content is None:
            content = read_toml(path)
        return _job(path.resolve(), content)
    except LexbuildError as error:
        message = str(error)
        if not message.startswith(str(path)):
            message = f"{path}: {message}"
        raise JobFileError(message) from None


def _job(path: Path, content: TomlTable) -> Job:
    keys = validate(JobKeys, content, where="")
    folder = path.parent
    corpora = [
        _watched(table, f"corpus[{number}].", folder) for number, table in enumerate(keys.corpus, 1)
    ]
    exports = [
        _export(table, f"export[{number}].", folder, keys.release)
        for number, table in enumerate(keys.export, 1)
    ]
    _check_export_paths(exports, corpora)
    name = keys.name or plain_name(path)
    with naming_the_key("name"):
        check_name(name, of="a job")
    builds = bool(corpora) or keys.build is not None
    if not (builds or keys.release or exports):
        raise LexbuildError("a job needs a [[corpus]], a [build], a release or an [[export]].")
    return Job(
        name=name,
        path=path,
        content=content,
        settings=_settings(keys.build or {}, folder) if builds else None,
        schedule=_schedule(keys.schedule, keys.time_zone),
        corpora=corpora,
        release=keys.release,
        exports=exports,
        scheduler=keys.scheduler,
    )


def _watched(table: TomlTable, where: str, folder: Path) -> Watched:
    keys = validate(CorpusKeys, table, where)
    path = locate(keys.path, folder)
    name = (keys.name or plain_name(path.resolve())).strip()
    with naming_the_key(f"{where}name"):
        check_name(name, of="a corpus")
    options = asdict(keys)
    del options["path"], options["name"]
    options["language"] = options.pop("lang")
    # A parser that is no folder is the name of a model.
    if keys.parser and locate(keys.parser, folder).is_dir():
        options["parser"] = str(locate(keys.parser, folder))
    return Watched(path=path, name=name, options=options)


def _export(table: TomlTable, where: str, folder: Path, release: str | None) -> JobExport:
    keys = validate(ExportKeys, table, where)
    if "{release}" in keys.path and not release:
        raise LexbuildError(f"{where}path has {{release}}, but the job makes no release.")
    # A profile that is no file is the name of one of ours.
    profile: str | Path | None = keys.profile
    if keys.profile and locate(keys.profile, folder).is_file():
        profile = locate(keys.profile, folder)
    filters = {field.name: table.get(field.name) for field in fields(Selection)}
    with naming_the_key(f"{where}profile"):
        selection = choose_selection(profile, filters)
    with naming_the_key(f"{where}format"):
        selection.check_format(keys.format.lower())
    return JobExport(
        format=keys.format.lower(),
        path=locate(keys.path, folder).resolve(),
        selection=selection,
        overwrite=keys.overwrite,
    )


def _check_export_paths(exports: list[JobExport], corpora: list[Watched]) -> None:
    taken = set()
    for number, export in enumerate(exports, 1):
        if any(export.path.is_relative_to(corpus.path.resolve()) for corpus in corpora):
            raise LexbuildError(f"export[{number}].path is inside a corpus, which would load it.")
        if export.path in taken:
            raise LexbuildError(f"export[{number}].path is that of another export.")
        taken.add(export.path)


def _settings(table: TomlTable, folder: Path) -> dict[str, Any]:
    """Unlike lexbuild.toml, a job may name a file of headwords."""
    given = dict(table)
    if isinstance(given.get("headwords"), str):
        with naming_the_key("build.headwords"):
            given["headwords"] = read_list(locate(given["headwords"], folder))
    settings = check_settings(given, where="build.", folder=folder)
    for key in FILE_SETTINGS:
        if key in settings and not Path(settings[key]).is_file():
            raise LexbuildError(f"build.{key}: {settings[key]} is not a file.")
    return settings


def _schedule(cron: str | None, time_zone: str | None) -> Schedule | None:
    if cron is None and time_zone is None:
        return None
    time_zone = _known_time_zone(time_zone or "")
    if cron is None:
        return None
    schedule = Schedule(cron=cron, time_zone=time_zone)
    if not _CRON.fullmatch(cron.strip()) or not _ever_comes(schedule):
        raise LexbuildError(
            f'schedule must be five cron fields, such as "0 2 * * *", and {cron!r} never comes.'
        )
    return schedule


def _known_time_zone(name: str) -> str:
    zones = available_timezones()
    if name not in zones:
        near = get_close_matches(name, zones, n=1) or ["Europe/Paris"]
        raise LexbuildError(f'time_zone must be the name of one, such as "{near[0]}".')
    return name


def _ever_comes(schedule: Schedule) -> bool:
    try:
        schedule.next_after(datetime.now(UTC))
    except CroniterError:
        return False
    return True
