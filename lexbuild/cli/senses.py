"""lexbuild sense."""

from typing import Annotated

import typer

from lexbuild.cli import outline, teaching
from lexbuild.cli.deciding import (
    Author,
    Occurrences,
    Preview,
    Query,
    Text,
    chosen,
    decision,
    pairs,
    report,
)
from lexbuild.cli.dictionaries import DictionaryFile, report_left_out
from lexbuild.cli.options import Encoding, open_lexicon
from lexbuild.errors import LexbuildError
from lexbuild.model import changes
from lexbuild.model.changes import Change

app = typer.Typer(help="Correct the senses of verbs. `show` gives their ids.", no_args_is_help=True)

Senses = Annotated[list[int] | None, typer.Argument(help="Sense ids.")]
Labels = Annotated[list[str] | None, typer.Option(help="May be repeated. Replaces the others.")]
Translations = Annotated[
    list[str] | None, typer.Option(help='As in en="steal; rob". Repeat it for each language.')
]
Fields = Annotated[
    list[str] | None, typer.Option(help="One of the project's own, as NAME=VALUE. May be repeated.")
]

app.command()(teaching.lines)
app.command()(teaching.redistribute)
app.command()(teaching.doubts)
app.command()(teaching.teach)
app.command()(outline.nest)
app.command()(outline.unnest)


@app.command()
@decision
def edit(
    sense: int,
    gloss: Text = None,
    gloss_source: Text = None,
    label: Text = None,
    note: Text = None,
    status: Annotated[str | None, typer.Option(help="approved, rejected or induced.")] = None,
    register: Labels = None,
    domain: Labels = None,
    translation: Translations = None,
    field: Fields = None,
) -> list[Change]:
    """Write a sense's gloss, label, note, usage labels, translations or other fields."""
    change = changes.EditSense(
        sense,
        gloss=gloss,
        gloss_source=gloss_source,
        label=label,
        note=note,
        status=status,
        registers=register or None,
        domains=domain or None,
        translations=pairs(translation, example="en=steal") or None,
        fields=pairs(field, example="aspect=state") or None,
    )
    return [change]


@app.command()
@decision
def approve(senses: Senses = None, query: Query = None) -> list[Change]:
    """Approve senses. Their occurrences then stay in them."""
    return _with_status(chosen(senses, query), "approved")


@app.command()
@decision
def reject(senses: Senses = None, query: Query = None) -> list[Change]:
    """Reject senses, which leaves them out of exports and tagging."""
    return _with_status(chosen(senses, query), "rejected")


def _with_status(ids: list[str], status: str) -> list[Change]:
    for text in ids:
        if not text.isdecimal():
            raise LexbuildError(f"{text!r} is not a sense id.")
    return [changes.EditSense(int(text), status=status) for text in ids]


@app.command()
@decision
def merge(sense: int, others: list[int]) -> list[Change]:
    """Merge senses of one verb into the first, which keeps its id."""
    return [changes.MergeSenses(sense, others)]


@app.command()
@decision
def split(
    sense: int,
    occurrences: Occurrences = None,
    frame: Annotated[str | None, typer.Option(help="Split off the uses of this frame.")] = None,
    query: Query = None,
) -> list[Change]:
    """Make a new sense of some occurrences, of a frame, or else of a branch of the sense's tree."""
    return [changes.SplitSense(sense, chosen(occurrences, query, required=False), frame)]


@app.command()
@decision
def move(
    to: Annotated[int, typer.Option(help="The sense that they belong in.")],
    occurrences: Occurrences = None,
    query: Query = None,
) -> list[Change]:
    """Put occurrences in a sense. `sense redistribute` then draws similar ones after them."""
    return [changes.MoveOccurrences(to, chosen(occurrences, query))]


@app.command()
@decision
def add(
    lemma: str,
    occurrences: Occurrences = None,
    gloss: Text = None,
    label: Text = None,
    example: Annotated[list[str] | None, typer.Option(help="A sentence. May be repeated.")] = None,
    query: Query = None,
) -> list[Change]:
    """Give a verb a sense that the build missed."""
    placed = chosen(occurrences, query, required=False)
    return [
        changes.AddSense(
            lemma, gloss=gloss, label=label, occurrences=placed, examples=example or ()
        )
    ]


@app.command()
@decision
def order(senses: list[int]) -> list[Change]:
    """Put these senses of a verb first, in this order."""
    return [changes.OrderSenses(senses)]


@app.command("import")
def import_dictionary(
    file: DictionaryFile,
    credit: Annotated[
        str | None, typer.Option(help="For the glosses. Default: the file's title and licence.")
    ] = None,
    skip_bad_rows: Annotated[
        bool, typer.Option("--skip-bad-rows", help="Import the other rows all the same.")
    ] = False,
    encoding: Encoding = "utf-8",
    author: Author = None,
    preview: Preview = False,
) -> None:
    """Add the senses of a dictionary. The next build gives them the occurrences that fit."""
    outcome = open_lexicon().import_dictionary(
        file,
        author=author,
        encoding=encoding,
        preview=preview,
        skip_bad_rows=skip_bad_rows,
        credit=credit,
    )
    report(outcome, preview)
    report_left_out(file, outcome.left_out)


@app.command()
def assign(
    lemma: Annotated[str | None, typer.Argument(help="Leave it out for every verb.")] = None,
    limit: Annotated[
        int | None, typer.Option("--limit", "-n", help="At most so many of each verb.")
    ] = None,
) -> None:
    """Encode the verbs' occurrences outside the sample, and give them senses in the concordance."""
    print(f"Gave senses to {open_lexicon().assign_senses(lemma, limit):,} more occurrences.")
