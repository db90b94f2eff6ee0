"""Make each export once for a state of the lexicon, and keep the last few."""

from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from lexbuild.api import Lexicon
from lexbuild.background import BackgroundCommand
from lexbuild.errors import LexbuildError
from lexbuild.exchange import FORMATS
from lexbuild.exchange.selection import shipped_profiles
from lexbuild.home import Home
from lexbuild.model.typed_text import one_of
from lexbuild.store.quoting import quoting_state
from lexbuild.store.state import read_state

# Beside the formats, the workbench offers two of them with an option.
_VARIANTS = {"dictionary": ["html", "--layout=dictionary"], "lines": ["tsv", "--lines"]}
DOWNLOADS = [*FORMATS, *_VARIANTS]
_SUFFIXES = {
    "tsv": "tsv.zip",
    "html": "html.zip",
    "jsonld": "jsonld",
    "xlsx": "xlsx",
    "dictionary": "dictionary.html",
    "lines": "lines.tsv.zip",
}
_KEPT = 8


def profiles() -> list[str]:
    return list(shipped_profiles())


def suffix_of(format: str) -> str:
    one_of(format, DOWNLOADS, "The format")
    return _SUFFIXES.get(format, f"{format}.xml")


def export_file(lexicon: Lexicon, format: str, profile: str, release: str) -> Path:
    """The path of an export of the lexicon as it is now. Not for two threads at once."""
    home = lexicon.home
    options = _options_for(profile, release)
    with lexicon.database.snapshot() as connection:
        state = read_state(connection)
        quoting = quoting_state(connection)
    imprint = home.settings_file.read_bytes() if home.settings_file.exists() else b""
    key = repr((state, quoting, options, imprint, version("lexbuild")))
    file = home.folder("downloads") / f"{sha256(key.encode()).hexdigest()[:32]}.{suffix_of(format)}"
    if file.exists():
        return file

    _run_export(home, [*_VARIANTS.get(format, [format]), f"-o{file}", *options])
    with lexicon.database.snapshot() as connection:
        quoting_has_changed = quoting_state(connection) != quoting
    if quoting_has_changed:
        file.unlink()  # It may quote what its key says that it does not.
        return export_file(lexicon, format, profile, release)
    _remove_old_exports(file.parent)
    return file


def _options_for(profile: str, release: str) -> list[str]:
    options = []
    if profile:
        # On the command line a profile may be any file, which is not for a visitor to choose.
        options.append(f"--profile={one_of(profile, profiles(), 'The profile')}")
    if release:
        options.append(f"--release={release}")
    return options


def _run_export(home: Home, arguments: list[str]) -> None:
    log = home.folder("web") / "export.log"
    log.write_bytes(b"")
    command = BackgroundCommand(home, ["export", *arguments], log, for_a_page=True)
    if command.wait() != 0:
        raise LexbuildError(command.failure_message())


def _remove_old_exports(folder: Path) -> None:
    oldest_first = sorted(folder.glob("[!.]*"), key=lambda path: path.stat().st_mtime)
    for old in oldest_first[:-_KEPT]:
        old.unlink()
