"""Short names for contents, to tell whether work done earlier still holds."""

import hashlib
import json
from functools import cache
from pathlib import Path

_PROGRAM_SUFFIXES = (".py", ".npz", ".safetensors", ".txt", ".toml")


def digest(*parts: object) -> str:
    return hashlib.blake2b(json.dumps(parts, default=str).encode(), digest_size=12).hexdigest()


def file_digest(path: Path) -> str:
    """Stored with each source, so it must never change."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def program_digest() -> str:
    """Of the code and data that decide results, which an editable install changes at will."""
    files = sorted(Path(__file__).parent.rglob("*"))
    return digest([file_digest(file) for file in files if file.suffix in _PROGRAM_SUFFIXES])
