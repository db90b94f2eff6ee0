"""The fitted constants, which `python -m training.dictionary_links` writes."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

CONSTANTS_FILE = Path(__file__).with_name("constants.toml")


class LinkConstants(NamedTuple):
    weights: dict[str, float]
    """By the name of each clue."""
    missing_from: float
    """A sense is reported as missing if the chance that nothing fits it is at least this."""


@cache
def shipped_constants() -> LinkConstants:
    return LinkConstants(**tomllib.loads(CONSTANTS_FILE.read_text(encoding="utf-8")))
