"""The part of a backup that is not tables: lexbuild.toml, and the files that settings name."""

import filecmp
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import psycopg
import tomlkit

from lexbuild.errors import LexbuildError
from lexbuild.files import reading, writing
from lexbuild.home import Home
from lexbuild.settings import read_table
from lexbuild.store import named_files
from lexbuild.store.named_files import Mention

_SETTINGS = "lexbuild.toml"
_RESTORED = "restored"
# lexbuild trusts what it finds under these names, and deletes it at will.
_OWN_NAMES = {
    _SETTINGS,
    "database",
    "vectors",
    "index",
    "workings",
    "scratch",
    "logs",
    "web",
    "downloads",
}


@dataclass(frozen=True)
class _Saved:
    """A file or a folder in the archive."""

    path: str
    """Where it was."""
    in_home: str | None
    """The same from the home, if it was in there."""
    members: dict[str, str]
    """For each of its members of the archive, the path from the folder that `path` was in."""


def save_files(
    archive: ZipFile, server: psycopg.Connection[Any], home: Home, tables: Collection[str]
) -> tuple[dict[str, Any], list[str]]:
    """Returns what the manifest must say of the files, and warnings for the user."""
    warnings = []
    mentions = list(named_files.mentions_in_builds(server, home.path))
    if "job" in tables:
        mentions += named_files.mentions_in_jobs(server)
    if home.settings_file.exists():
        archive.writestr(_SETTINGS, home.settings_file.read_bytes())
        try:
            table = read_table(home.settings_file, "build")
            mentions += named_files.mentions_in_settings(table, home.path)
        except LexbuildError as error:
            warnings.append(f"{error} The backup has it, but not the files that it names.")

    # An old build's seeds may be long gone, and that is no reason for a warning.
    needed = {mention.path for mention in mentions if mention.kind != "build"}
    saved = []
    for number, path in enumerate(dict.fromkeys(mention.path for mention in mentions)):
        if Path(path).exists():
            saved.append(_save(archive, Path(path), f"files/{number}", home))
        elif path in needed:
            warnings.append(f"A setting names {path}, which is missing, so the backup lacks it.")
    listing = {"files": list(map(asdict, saved)), "mentions": list(map(asdict, mentions))}
    return listing, warnings


def _save(archive: ZipFile, path: Path, prefix: str, home: Home) -> _Saved:
    members = {}
    for number, file in enumerate(_files_of(path, home)):
        member = f"{prefix}/{number}"
        members[member] = file.relative_to(path.parent).as_posix()
        with reading(file):
            source = file.open("rb")
        with source, archive.open(member, "w", force_zip64=True) as target:
            shutil.copyfileobj(source, target)
    in_home = path.relative_to(home.path).as_posix() if path.is_relative_to(home.path) else None
    return _Saved(path=str(path), in_home=in_home, members=members)


def _files_of(path: Path, home: Home) -> list[Path]:
    """The file itself, or those of a model's folder, less hidden ones such as .git."""
    if not path.is_dir():
        return [path]
    found = path.glob("*") if home.path.is_relative_to(path) else path.rglob("*")
    return sorted(
        file
        for file in found
        if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )


@contextmanager
def restoring_files(
    archive: ZipFile, manifest: dict[str, Any], server: psycopg.Connection[Any], home: Home
) -> Iterator[list[str]]:
    """Put the files in the home, and make the settings name them there. Gives notes for the user.

    If the block fails, the files are removed again.
    """
    with ExitStack() as undo:
        places = {}
        # Backups of version 0.2.0 list no files.
        for listed in manifest.get("files", []):
            saved = _Saved(**listed)
            if saved.members:
                places[saved.path] = _restore(archive, saved, home, undo)
        in_settings = {}
        for listed in manifest.get("mentions", []):
            mention = Mention(**listed)
            if mention.path not in places:
                continue
            if mention.kind == "settings":
                in_settings[str(mention.keys[-1])] = places[mention.path]
            else:
                named_files.repoint_stored(server, mention, places[mention.path])
        notes = []
        if _SETTINGS in archive.namelist():
            content = _repointed(archive.read(_SETTINGS), in_settings, home)
            notes = _restore_settings(content, home, undo)
        yield notes
        undo.pop_all()


def _restore(archive: ZipFile, saved: _Saved, home: Home, undo: ExitStack) -> Path:
    """To its old place in the home if that is free, or else to a new folder under restored/."""
    folder = _new_folder(home, undo)
    for member, name in saved.members.items():
        file = folder / name
        if not file.resolve().is_relative_to(folder):
            raise ValueError(f"{name} leads out of the home")
        file.parent.mkdir(parents=True, exist_ok=True)
        with writing(file), archive.open(member) as source, file.open("xb") as target:
            shutil.copyfileobj(source, target)
    (unpacked,) = folder.iterdir()

    if saved.in_home is None or not _may_write(home.path / saved.in_home, home):
        return unpacked
    old_place = home.path / saved.in_home
    if not os.path.lexists(old_place):
        old_place.parent.mkdir(parents=True, exist_ok=True)
        unpacked.rename(old_place)
        undo.callback(_remove, old_place)
    elif not (old_place.is_file() and filecmp.cmp(old_place, unpacked, shallow=False)):
        return unpacked
    shutil.rmtree(folder)
    with suppress(OSError):  # It stays if other files went there.
        folder.parent.rmdir()
    return old_place


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _may_write(path: Path, home: Home) -> bool:
    """Whether a path is among the user's own in the home, with no link or file on the way."""
    if path.resolve() != path or home.path not in path.parents:
        return False
    if any(parent.is_file() for parent in path.parents):
        return False
    return path.relative_to(home.path).parts[0].lower() not in _OWN_NAMES


def _new_folder(home: Home, undo: ExitStack) -> Path:
    parent = home.folder(_RESTORED)
    if parent.is_symlink():
        raise LexbuildError(f"{parent} is a link, and a restore writes only inside the home.")
    folders = (parent / str(number) for number in count(1))
    folder = next(folder for folder in folders if not os.path.lexists(folder))
    folder.mkdir()
    undo.callback(_remove, folder)
    return folder


def _repointed(settings: bytes, places: dict[str, Path], home: Home) -> bytes:
    """lexbuild.toml, with its comments, naming these files from the home."""
    if not places:
        return settings
    document: Any = tomlkit.parse(settings.decode("utf-8-sig"))
    table = document["build"]
    moved = [key for key in places if named_files.locate(table[key], home.path) != places[key]]
    for key in moved:
        table[key] = places[key].relative_to(home.path).as_posix()
    return tomlkit.dumps(document).encode() if moved else settings


def _restore_settings(content: bytes, home: Home, undo: ExitStack) -> list[str]:
    file = home.settings_file
    notes: list[str] = []
    if file.is_file() and file.read_bytes() == content:
        return notes
    if os.path.lexists(file):
        file = _new_folder(home, undo) / _SETTINGS
        notes.append(
            f"This home keeps its own {_SETTINGS}. To use the backup's, put {file} in its place."
        )
    file.parent.mkdir(parents=True, exist_ok=True)
    with writing(file), file.open("xb") as target:
        undo.callback(file.unlink)
        target.write(content)
    return notes
