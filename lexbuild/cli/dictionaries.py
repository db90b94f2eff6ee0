"""lexbuild dictionary."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from lexbuild.cli.deciding import decision
from lexbuild.cli.options import Encoding, RowStyleOption, open_lexicon
from lexbuild.cli.output import RowStyle, print_rows
from lexbuild.errors import LexbuildError
from lexbuild.lookup.dictionary_gaps import GAP_COLUMNS, gap_rows
from lexbuild.model import changes
from lexbuild.model.changes import Change
from lexbuild.model.dictionaries import GAP_KINDS, BadRow, Gap

app = typer.Typer(help="Compare the lexicon with other dictionaries.", no_args_is_help=True)

DictionaryFile = Annotated[
    Path, typer.Argument(help="A table, Wiktextract, WN-LMF, TEI, LMF, Dicovalence or the Lefff.")
]
Name = Annotated[str, typer.Argument(help="The dictionary's name.")]
OutsideId = Annotated[
    str | None, typer.Argument(help="The dictionary's sense. Default: the best link.")
]

_BAD_ROWS_LISTED = 20
_GAPS_LISTED = 20


@app.command()
def add(
    file: DictionaryFile,
    name: Annotated[str, typer.Option(help="A short name, by which you will call it.")],
    title: Annotated[str | None, typer.Option(help="For credits. Default: the file's.")] = None,
    licence: Annotated[str | None, typer.Option(help="For credits. Default: the file's.")] = None,
    lang: Annotated[str | None, typer.Option(help="Needed only before any corpus.")] = None,
    encoding: Encoding = "utf-8",
    replace: Annotated[bool, typer.Option("--replace", help="Replace one of this name.")] = False,
) -> None:
    """Keep a dictionary for reference, and link the senses to it. It changes no sense."""
    dictionaries = open_lexicon().dictionaries
    added, bad_rows = dictionaries.add(
        file, name, title=title, licence=licence, lang=lang, encoding=encoding, replace=replace
    )
    report_left_out(file, bad_rows)
    print(f"Added {added.name}: {added.senses:,} senses of {added.verbs:,} verbs.")
    _warn(dictionaries.why_unlinked(added.name))


@app.command("list")
def list_dictionaries(style: RowStyleOption = RowStyle.TABLE) -> None:
    """List the dictionaries."""
    columns = ("name", "title", "licence", "format", "verbs", "senses")
    listed = open_lexicon().dictionaries.list()
    print_rows(columns, [[getattr(one, column) for column in columns] for one in listed], style)


@app.command()
def remove(name: Name) -> None:
    """Forget a dictionary and its links. Adopted glosses stay, with their credit."""
    open_lexicon().dictionaries.remove(name)
    print(f"Removed {name}.")


@app.command()
def show(lemma: str, style: RowStyleOption = RowStyle.TABLE) -> None:
    """List a verb's senses in the dictionaries, with their ids."""
    listed = open_lexicon().dictionaries.senses(lemma)
    if not listed:
        raise LexbuildError(f"No dictionary has the verb {lemma!r}.")
    rows = [
        [name, sense.outside_id, sense.headword, " | ".join(sense.frames), sense.gloss]
        for name, senses in listed.items()
        for sense in senses
    ]
    print_rows(("dictionary", "outside_id", "headword", "frames", "gloss"), rows, style)


@app.command()
def compare(
    name: Name,
    kind: Annotated[str | None, typer.Option(help=f"One of: {', '.join(GAP_KINDS)}.")] = None,
    limit: Annotated[
        int | None,
        typer.Option("--limit", "-n", min=1, help="Of each kind. Default: 20, or all in a file."),
    ] = None,
    style: RowStyleOption = RowStyle.TABLE,
) -> None:
    """List what the corpus has and a dictionary lacks, and the reverse, best evidence first."""
    dictionaries = open_lexicon().dictionaries
    by_kind: dict[str, list[Gap]] = {}
    for gap in dictionaries.compare(name, kind):
        by_kind.setdefault(gap.kind, []).append(gap)
    _warn(dictionaries.why_unlinked(name))
    if style != RowStyle.TABLE:
        shown = [gap for gaps in by_kind.values() for gap in gaps[:limit]]
        print_rows(GAP_COLUMNS, gap_rows(shown), style)
        return
    if not by_kind:
        print("No difference was found.")
    for one_kind, gaps in by_kind.items():
        print(f"{one_kind.capitalize()}s: {len(gaps):,}")
        for gap in gaps[: limit or _GAPS_LISTED]:
            _print_gap(gap)
        print()


def _print_gap(gap: Gap) -> None:
    facts = []
    if gap.kind.startswith("missing"):
        facts.append(f"{gap.occurrences:,} occurrences")
    if gap.sense_id is not None:
        facts.append(f"sense {gap.sense_id}, score {gap.score:.2f}")
    if gap.outside_id is not None:
        facts.append(gap.outside_id)
    heading = f"{gap.lemma}: {gap.description}" if gap.description else gap.lemma
    print(f"  {heading}   ({', '.join(facts)})")
    for example in gap.examples:
        print(f"      « {example} »")
    if gap.nearest_gloss:
        print(f"      nearest: {gap.nearest_gloss}")


@app.command()
@decision
def confirm(sense: int, name: Name, outside_id: OutsideId = None) -> list[Change]:
    """Say that a sense is this one of a dictionary."""
    return [changes.ConfirmLink(sense, name, outside_id)]


@app.command()
@decision
def adopt(sense: int, name: Name, outside_id: OutsideId = None) -> list[Change]:
    """Confirm a link, and take the dictionary's gloss, with its credit."""
    return [changes.ConfirmLink(sense, name, outside_id, adopt=True)]


@app.command()
@decision
def refuse(
    sense: int,
    name: Name,
    outside_id: OutsideId = None,
    every_sense: Annotated[bool, typer.Option("--all", help="The dictionary lacks it.")] = False,
) -> list[Change]:
    """Say that a sense is not this one of a dictionary. The next best is then proposed."""
    return [changes.RefuseLink(sense, name, outside_id, every_sense)]


def report_left_out(file: Path, bad_rows: Sequence[BadRow]) -> None:
    for row in bad_rows[:_BAD_ROWS_LISTED]:
        _warn(f"Left out: {file}, {row}")
    if len(bad_rows) > _BAD_ROWS_LISTED:
        _warn(f"Left out {len(bad_rows) - _BAD_ROWS_LISTED:,} more.")


def _warn(message: str | None) -> None:
    if message:
        print(message, file=sys.stderr)
