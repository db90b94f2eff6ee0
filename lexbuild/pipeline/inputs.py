"""Name all that a build is made from."""

from dataclasses import asdict
from pathlib import Path

from sqlalchemy import Connection

from lexbuild.digests import digest, file_digest, program_digest
from lexbuild.files import reading
from lexbuild.settings import (
    FILE_SETTINGS,
    HOUSEKEEPING,
    Settings,
    is_encoder_file,
    is_encoder_path,
)
from lexbuild.store.builds import source_digests


def inputs_digest(connection: Connection, settings: Settings) -> str:
    """Of the corpora, the settings with the files that they name, and the program."""
    chosen = {key: value for key, value in asdict(settings).items() if key not in HOUSEKEEPING}
    files = [Path(chosen[key]) for key in FILE_SETTINGS if chosen[key]]
    if is_encoder_file(settings.encoder):
        files.append(Path(settings.encoder))
    contents = [_contents(file) for file in files if file.is_file()]
    # The files in an encoder's folder are too large to read each time.
    stamps = []
    if is_encoder_path(settings.encoder):
        parts = [file for file in sorted(Path(settings.encoder).glob("*")) if file.exists()]
        stamps = [(file.stat().st_size, file.stat().st_mtime_ns) for file in parts]
    return digest(source_digests(connection), chosen, contents, stamps, program_digest())


def _contents(file: Path) -> str:
    with reading(file):
        return file_digest(file)
