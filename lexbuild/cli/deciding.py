"""What every command that records decisions shares."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import unified_diff
from functools import wraps
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lexbuild.cli.entry_text import entry_text
from lexbuild.cli.options import open_lexicon
from lexbuild.errors import LexbuildError
from lexbuild.model.changes import AddIdiom, Change, to_json
from lexbuild.model.decisions import Decision
from lexbuild.model.entry import Entry

if TYPE_CHECKING:
    from lexbuild.curation.service import Outcome

Author = Annotated[str | None, typer.Option(help="Default: LEXBUILD_AUTHOR, or your login.")]
Reason = Annotated[str, typer.Option(help="Why, for the history.")]
Preview = Annotated[bool, typer.Option("--preview", help="Show the effect, and record nothing.")]
Version = Annotated[
    int | None, typer.Option(help="The entry's version as you read it: refuse if it has changed.")
]
Query = Annotated[str | None, typer.Option(help="SQL whose first column gives more ids.")]
Occurrences = Annotated[list[str] | None, typer.Argument(help="Ids from the view concordance.")]
Text = Annotated[str | None, typer.Option(help="An empty text clears it.")]

_DECISIONS_LISTED = 20
_ITEMS_LISTED = 3
_BY_OCCURRENCE = ("guesses", "moved_from")
_UNSET_AT_ZERO = ("sense", "new_sense")
_LINES_THAT_NAME_FILES = 2
"""A unified diff starts with these, and ours has no files."""


def _record(
    wanted: Iterable[Change],
    *,
    author: Author = None,
    reason: Reason = "",
    version: Version = None,
    preview: Preview = False,
) -> None:
    outcome = open_lexicon().decide(
        *wanted, author=author, reason=reason, versions=version, preview=preview
    )
    report(outcome, preview)


def decision(propose: Callable[..., Iterable[Change]]) -> Callable[..., None]:
    """Make a command of a function that returns changes.

    The command takes the function's arguments and the options of `_record`, such as --author.
    Typer finds them in its signature, so that is put together from the two.
    """
    own = list(inspect.signature(propose).parameters.values())
    shared = [
        parameter
        for parameter in inspect.signature(_record).parameters.values()
        if parameter.kind is inspect.Parameter.KEYWORD_ONLY
    ]

    @wraps(propose)
    def command(**given: Any) -> None:
        options = {option.name: given.pop(option.name) for option in shared}
        _record(propose(**given), **options)

    parameters = own + shared
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def chosen(given: Sequence[Any] | None, query: str | None, required: bool = True) -> list[str]:
    """The ids on the command line, and those in the first column of a query, each once."""
    ids = list(given or ())
    if query is not None:
        with open_lexicon().stream_sql(query) as result:
            ids += [row[0] for row in result.rows if row and row[0] is not None]
    if not ids and (required or query is not None):
        raise LexbuildError("The query found nothing." if query else "Give some ids, or --query.")
    return list(dict.fromkeys(str(one) for one in ids))


def pairs(given: Sequence[str] | None, example: str) -> dict[str, str]:
    """Read the values of an option that is written NAME=VALUE."""
    values = {}
    for pair in given or ():
        name, equals_sign, value = pair.partition("=")
        if not equals_sign:
            raise LexbuildError(f"{pair!r} lacks an equals sign. Write it as in {example}.")
        if name in values:
            raise LexbuildError(f"{name!r} is given twice. Give all of its value at once.")
        values[name] = value
    return values


def report(outcome: "Outcome", preview: bool) -> None:
    """Say what was recorded, or what would be."""
    if preview:
        _list_decisions("Would be decision", outcome.decisions)
        language = open_lexicon().language
        before, after = _lines(outcome.before, language), _lines(outcome.after, language)
        differences = unified_diff(before, after, lineterm="")
        for line in islice(differences, _LINES_THAT_NAME_FILES, None):
            print(line)
        print("Nothing was recorded.")
        return
    _list_decisions("Decision", outcome.decisions[:_DECISIONS_LISTED])
    for made in outcome.decisions[:_DECISIONS_LISTED]:
        if isinstance(made.change, AddIdiom):
            _print_lines_found(made.change)
    if len(outcome.decisions) != 1:
        print(f"Recorded {len(outcome.decisions):,} decisions.")


def summary(fields: Mapping[str, Any]) -> str:
    """A change's fields on one line. Of a long list, it gives only the length."""
    parts = []
    for name, value in fields.items():
        if (isinstance(value, list) and len(value) > _ITEMS_LISTED) or name in _BY_OCCURRENCE:
            parts.append(f"{name}=({len(value):,})")
        elif value not in ([], {}, ()) and not (value == 0 and name in _UNSET_AT_ZERO):
            parts.append(f"{name}={value!r}")
    return " ".join(parts)


def _print_lines_found(change: AddIdiom) -> None:
    for idiom in open_lexicon().verbs.idioms(change.lemma):
        if idiom.form == change.form:
            print(f"Lines of « {idiom.form} » in the corpus: {idiom.frequency:,}.")


def _list_decisions(heading: str, decisions: Iterable[Decision]) -> None:
    for made in decisions:
        what = f"{type(made.change).__name__} {summary(to_json(made.change))}"
        print(f"{heading} {made.id}, {made.entry.lemma}: {what}")


def _lines(entries: Iterable[Entry], language: str) -> list[str]:
    lines = []
    for entry in entries:
        lines += entry_text(entry, language, full=True).splitlines()
    return lines
