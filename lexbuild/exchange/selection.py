"""Which part of the lexicon an export holds: a profile's filters, then the command's."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator

from lexbuild.errors import LexbuildError
from lexbuild.files import read_toml
from lexbuild.model.headword import HEADWORD_POS, PartOfSpeech
from lexbuild.model.sentence import normalise
from lexbuild.model.typed_text import parse_pos
from lexbuild.store.schema import resource
from lexbuild.validation import (
    SORTED_AND_DISTINCT,
    TRUE_OR_FALSE,
    ListOfTexts,
    SetOfTexts,
    choice,
    expect,
    text_that,
    validate_given,
    whole_number,
    without_none,
)


def _normalise_all(lemmas: Iterable[str]) -> list[str]:
    return [normalise(lemma) for lemma in lemmas]


LAYOUTS = ("evidence", "dictionary")

_VERB_OR_NOUN = text_that(lambda text: text.upper() in HEADWORD_POS, "verb or noun")
_TEXTS = expect("a list of texts", ListOfTexts | SetOfTexts)


@dataclass(frozen=True)
class Selection:
    pos: Annotated[PartOfSpeech | None, _VERB_OR_NOUN, AfterValidator(parse_pos)] = None
    min_frequency: Annotated[int, whole_number(0)] = 0
    lemmas: Annotated[
        tuple[str, ...] | None, _TEXTS, AfterValidator(_normalise_all), SORTED_AND_DISTINCT
    ] = None
    approved_only: Annotated[bool, TRUE_OR_FALSE] = False
    examples: Annotated[bool, TRUE_OR_FALSE] = True
    unquoted_corpora: Annotated[tuple[str, ...], _TEXTS, SORTED_AND_DISTINCT] = ()
    """Corpora whose licence forbids quoting them."""
    layout: Annotated[str, choice(LAYOUTS)] = "evidence"
    """For HTML: entries with their figures, or as a dictionary prints them."""
    lines: Annotated[bool, TRUE_OR_FALSE] = False
    """For TSV: whether to add a table of every line that has a sense."""

    def check_format(self, format: str) -> None:
        if self.layout != "evidence" and format != "html":
            raise LexbuildError(f"The layout {self.layout} is for the format html, not {format}.")
        if self.lines and format != "tsv":
            raise LexbuildError(f"Only the format tsv has a table of lines, and {format} has none.")


def choose_selection(profile: str | Path | None, overrides: Mapping[str, Any]) -> Selection:
    """Overrides of None are left to the profile."""
    filters = {}
    if profile is not None:
        file = _find_profile(profile)
        filters = validate_given(Selection, read_toml(file), where=f"In {file}, the filter ")
    filters |= validate_given(Selection, without_none(overrides), where="The filter ")
    return Selection(**filters)


def shipped_profiles() -> dict[str, Path]:
    return {file.stem: file for file in sorted((resource("exports") / "profiles").glob("*.toml"))}


def _find_profile(profile: str | Path) -> Path:
    named = shipped_profiles()
    file = named.get(str(profile), Path(profile).expanduser())
    if not file.is_file():
        raise LexbuildError(
            f"There is no profile {str(profile)!r}. Give a TOML file, or one of {', '.join(named)}."
        )
    return file
