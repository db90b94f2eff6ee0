"""Find a spaCy model, fetching it on first use."""

import shlex
import shutil
import subprocess
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen
from zipfile import BadZipFile, ZipFile

from filelock import FileLock
from platformdirs import user_cache_path

from lexbuild.errors import LexbuildError

_VERSION = "3.8.0"
_RELEASES = "https://github.com/explosion/spacy-models/releases/download"
_CONDA_CLIENTS = ("micromamba", "mamba", "conda")
_CONNECT_SECONDS = 20


@cache
def find_parser(name: str) -> Path:
    """The folder of a model given as a folder, an installed package or the name of a release."""
    if Path(name).is_dir():
        if found := _model_in(Path(name)):
            return found
        raise LexbuildError(f"{name} holds no spaCy model: it has no config.cfg.")
    if not name.isidentifier():
        raise LexbuildError(f"The parser {name} is neither a folder nor the name of a spaCy model.")
    package = find_spec(name)
    if package and package.origin and (found := _model_in(Path(package.origin).parent)):
        return found
    cached = user_cache_path("lexbuild", ensure_exists=True) / f"{name}-{_VERSION}"
    with FileLock(f"{cached}.lock"):
        if not cached.exists():
            _fetch(name, cached)
    return cached


def _model_in(folder: Path) -> Path | None:
    configs = [*folder.glob("config.cfg"), *sorted(folder.glob("*/config.cfg"))]
    return configs[0].parent.resolve() if configs else None


def _fetch(name: str, destination: Path) -> None:
    print(f"Fetching the parser {name}, once.", file=sys.stderr)
    failures = []
    for source, unpack in (("spaCy's releases", _from_releases), ("conda-forge", _from_conda)):
        with TemporaryDirectory(dir=destination.parent) as scratch:
            folder = Path(scratch) / "model"
            try:
                unpack(name, folder)
            except (OSError, BadZipFile) as error:
                failures.append(f"  {source}: {error}")
                continue
            if config := next(folder.glob(f"**/{name}-*/config.cfg"), None):
                config.parent.rename(destination)
                return
            failures.append(f"  {source}: the package holds no model")
    raise LexbuildError(
        f"The parser {name} could not be fetched.\n" + "\n".join(failures) + "\n"
        f"Install it with: {shlex.quote(sys.executable)} -m spacy download {name}\n"
        "or give a model's folder with --parser."
    )


def _from_releases(name: str, folder: Path) -> None:
    release = f"{name}-{_VERSION}"
    wheel = folder.with_suffix(".whl")
    url = f"{_RELEASES}/{release}/{release}-py3-none-any.whl"
    with urlopen(url, timeout=_CONNECT_SECONDS) as response, wheel.open("wb") as file:
        shutil.copyfileobj(response, file)
    with ZipFile(wheel) as archive:
        archive.extractall(folder)


def _from_conda(name: str, folder: Path) -> None:
    client = next(filter(None, map(shutil.which, _CONDA_CLIENTS)), None)
    if client is None:
        raise OSError("no conda client is installed")
    options = ["--yes", "--quiet", "--no-deps", "--override-channels", "--channel", "conda-forge"]
    command = [client, "create", *options, f"--prefix={folder}", f"spacy-model-{name}={_VERSION}"]
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        raise OSError(done.stderr.strip().rpartition("\n")[2] or f"{client} failed")
