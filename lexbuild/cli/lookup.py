"""lexbuild show, tag and similar."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from lexbuild.cli.entry_text import print_entries
from lexbuild.cli.options import (
    AsJson,
    Encoding,
    Parser,
    Release,
    Reparse,
    TextColumn,
    open_lexicon,
)
from lexbuild.cli.output import RowStyle, print_records, print_rows
from lexbuild.model.dictionaries import SenseLink


def show(
    lemma: str,
    as_json: AsJson = False,
    full: Annotated[
        bool, typer.Option("--all", help="Every frame and example, with its id.")
    ] = False,
    release: Release = None,
) -> None:
    """Print a verb's or a noun's entry."""
    lexicon = open_lexicon()
    entries = lexicon.entries(lemma, release)
    if as_json:
        print_records(entries)
    else:
        links: dict[int, list[SenseLink]] = {}
        for entry in entries:
            links |= lexicon.dictionaries.links(entry.lemma, release)
        print_entries(entries, lexicon.language, full, links)


def tag(
    file: Annotated[Path, typer.Argument(help="In any format of a corpus; - for standard input.")],
    parser: Parser = None,
    encoding: Encoding = "utf-8",
    text_column: TextColumn = None,
    reparse: Reparse = False,
) -> None:
    """Print a file as CoNLL-U, with senses, frames and supersenses in MISC."""
    path = Path("/dev/stdin") if str(file) == "-" else file
    sentences = open_lexicon().tag_file(
        path, parser=parser, encoding=encoding, text_column=text_column, reparse=reparse
    )
    for tagged in sentences:
        sys.stdout.write(tagged.conllu)


def similar(
    query: Annotated[str, typer.Argument(help="A sentence with one [word], or an occurrence id.")],
    limit: Annotated[int, typer.Option("--limit", "-n", help="How many contexts.")] = 10,
    all_lemmas: Annotated[bool, typer.Option("--all", help="Search every lemma.")] = False,
    as_json: AsJson = False,
    parser: Parser = None,
) -> None:
    """Print the corpus's nearest contexts, with their senses."""
    found = open_lexicon().similar(query, limit=limit, all_lemmas=all_lemmas, parser=parser)
    if as_json:
        print_records(found)
        return
    rows = []
    for near in found:
        context = f"{near.left_context}[{near.keyword}]{near.right_context}"
        rows.append(
            (near.distance, near.lemma, near.sense_id, near.label, near.occurrence_id, context)
        )
    columns = ("distance", "lemma", "sense_id", "label", "occurrence_id", "context")
    print_rows(columns, rows, RowStyle.TABLE)
