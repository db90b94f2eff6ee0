"""lexbuild idiom."""

from typing import Annotated

import typer

from lexbuild.cli.deciding import Text, decision
from lexbuild.cli.options import RowStyleOption, open_lexicon
from lexbuild.cli.output import RowStyle, print_rows
from lexbuild.model import changes
from lexbuild.model.changes import Change

app = typer.Typer(help="Make subentries of a verb's idioms.", no_args_is_help=True)

Idioms = Annotated[list[str], typer.Argument(help="Their forms, each in quotes.")]
Kind = Annotated[str | None, typer.Option(help="idiom, light verb or fixed clitic.")]

_COLUMNS = ("idiom", "kind", "frequency", "status", "sense_id", "gloss")


@app.command()
@decision
def add(
    lemma: str,
    form: Annotated[str, typer.Argument(help='As a dictionary cites it: "casser sa pipe".')],
    gloss: Text = None,
    kind: Kind = None,
) -> list[Change]:
    """Add an idiom. It takes its lines from the whole corpus, out of the verb's plain senses."""
    return [changes.AddIdiom(lemma, form, gloss=gloss, kind=kind)]


@app.command()
@decision
def edit(
    lemma: str,
    idiom: str,
    form: Annotated[str | None, typer.Option(help="Rename it.")] = None,
    gloss: Text = None,
    kind: Kind = None,
    status: Annotated[str | None, typer.Option(help="approved, rejected or induced.")] = None,
) -> list[Change]:
    """Rename or define an idiom, whether a build found it or an editor added it."""
    return [changes.EditIdiom(lemma, idiom, form=form, gloss=gloss, kind=kind, status=status)]


@app.command()
@decision
def approve(lemma: str, idioms: Idioms) -> list[Change]:
    """Approve idioms, as subentries with their own lines."""
    return [changes.EditIdiom(lemma, idiom, status="approved") for idiom in idioms]


@app.command()
@decision
def reject(lemma: str, idioms: Idioms) -> list[Change]:
    """Say that these are no idioms. Their lines go back to the plain verb."""
    return [changes.EditIdiom(lemma, idiom, status="rejected") for idiom in idioms]


@app.command("list")
def list_idioms(lemma: str, style: RowStyleOption = RowStyle.TABLE) -> None:
    """List a verb's idioms."""
    rows = []
    for idiom in open_lexicon().verbs.idioms(lemma):
        sense = idiom.sense
        edited = (sense.status, sense.id, sense.gloss) if sense else ("induced", None, None)
        rows.append((idiom.form, idiom.kind, idiom.frequency, *edited))
    print_rows(_COLUMNS, rows, style)
