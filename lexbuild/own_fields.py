"""The fields that a project adds to its senses, in the tables [fields.NAME] of lexbuild.toml."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from lexbuild.errors import LexbuildError
from lexbuild.model.typed_text import one_line, parse_choice, split_items
from lexbuild.settings import read_table
from lexbuild.validation import ListOfTexts, checked_by, expect, text_that, validate

# A name is also a column of spreadsheets, and part of a property's name in linked data.
_NAME = re.compile("[a-z][a-z0-9_]{0,39}")


def _check_values(values: Iterable[str]) -> None:
    for value in values:
        if "," in value or not one_line(value):
            raise LexbuildError(
                f"a value can neither be empty nor hold a comma, as {value!r} does."
            )


def _tidy_values(values: list[str]) -> tuple[str, ...]:
    return tuple(split_items(values, ","))


_TITLE = text_that(lambda text: text.strip() != "")
_VALUES = expect("a list of one text or more", Annotated[ListOfTexts, Field(min_length=1)])


@dataclass(frozen=True)
class OwnField:
    title: Annotated[str, _TITLE] = ""
    """What forms and pages call it. By default, its name."""
    values: Annotated[
        tuple[str, ...], _VALUES, checked_by(_check_values), AfterValidator(_tidy_values)
    ] = ()
    """Those that editors choose from. Without any, the field holds a free text."""

    def parse(self, typed: str | Iterable[str]) -> str | list[str]:
        """What an editor gave: a text, or some of the values, as a list or with commas."""
        text = typed if isinstance(typed, str) else ", ".join(typed)
        if not self.values:
            return one_line(text)
        what = f"A value of {self.title}"
        chosen = {parse_choice(item, self.values, what) for item in split_items(text, ",")}
        return [value for value in self.values if value in chosen]


def read_own_fields(file: Path) -> dict[str, OwnField]:
    """By name, in the order of the file."""
    declared = {}
    for name, table in read_table(file, "fields").items():
        if not _NAME.fullmatch(name) or not isinstance(table, dict):
            raise LexbuildError(
                f"In {file}, {name!r} does not declare a field. Write a line [fields.NAME], with "
                "a short name made of the letters a to z, digits and _, and its title under it."
            )
        own = validate(OwnField, table, where=f"In {file}, the setting fields.{name}.")
        declared[name] = replace(own, title=own.title or name)
    return declared


def titled_values(
    values: dict[str, str | list[str]], declared: dict[str, OwnField]
) -> list[tuple[str, str | list[str]]]:
    """A sense's fields with their titles, as declared. Those no longer declared come last."""
    titled = [(own.title, values[name]) for name, own in declared.items() if name in values]
    return titled + [(name, values[name]) for name in sorted(values) if name not in declared]
