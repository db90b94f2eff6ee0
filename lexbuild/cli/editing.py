"""lexbuild example, occurrence and entry."""

from typing import Annotated

import typer

from lexbuild.cli.deciding import Occurrences, Query, Text, chosen, decision, pairs
from lexbuild.model import changes
from lexbuild.model.changes import Change

examples = typer.Typer(help="Choose and write examples.", no_args_is_help=True)
occurrences = typer.Typer(help="Correct the analysis of occurrences.", no_args_is_help=True)
entries = typer.Typer(help="Correct whole entries, and share the work.", no_args_is_help=True)

InSense = Annotated[int | None, typer.Option(help="Default: the sense that it is in.")]
Lemmas = Annotated[list[str] | None, typer.Argument(help="Headwords.")]
Pos = Annotated[str | None, typer.Option(help="verb or noun, if the lemma is both.")]


@examples.command()
@decision
def pin(ids: Occurrences = None, sense: InSense = None, query: Query = None) -> list[Change]:
    """Make occurrences the first examples of their sense."""
    return [changes.PinExample(occurrence, sense) for occurrence in chosen(ids, query)]


@examples.command()
@decision
def ban(ids: Occurrences = None, query: Query = None) -> list[Change]:
    """Never show these occurrences as examples."""
    return [changes.BanExample(occurrence) for occurrence in chosen(ids, query)]


@examples.command()
@decision
def unpin(ids: Occurrences = None, query: Query = None) -> list[Change]:
    """Make pinned examples ordinary lines of their sense again."""
    return [changes.UnpinExample(occurrence) for occurrence in chosen(ids, query)]


@examples.command()
@decision
def unban(ids: Occurrences = None, query: Query = None) -> list[Change]:
    """Let banned occurrences be chosen as examples again."""
    return [changes.UnbanExample(occurrence) for occurrence in chosen(ids, query)]


@examples.command()
@decision
def shorten(occurrence: str, text: str, sense: InSense = None) -> list[Change]:
    """Pin an example with some of its words left out."""
    return [changes.PinExample(occurrence, sense, text)]


@examples.command()
@decision
def write(sense: int, text: str) -> list[Change]:
    """Give a sense an example of your own. The verb may be marked with [brackets]."""
    return [changes.WriteExample(sense, text)]


@occurrences.command()
@decision
def correct(
    ids: Occurrences = None,
    frame: Text = None,
    filler: Annotated[
        list[str] | None, typer.Option(help="As in obj=loi. May be repeated.")
    ] = None,
    lemma: Annotated[str | None, typer.Option(help="The verb that it really is.")] = None,
    verb: Annotated[
        bool | None,
        typer.Option(help="--no-verb takes a line out of its verb, and --verb puts it back."),
    ] = None,
    query: Query = None,
) -> list[Change]:
    """Correct the frame, a filler or the lemma of occurrences, or mark them as no verb."""
    fillers = pairs(filler, example="obj=loi")
    return [
        changes.CorrectOccurrence(
            occurrence, frame=frame, fillers=fillers, lemma=lemma, is_verb=verb
        )
        for occurrence in chosen(ids, query)
    ]


@entries.command("edit")
@decision
def edit_entry(
    lemmas: Lemmas = None,
    pos: Pos = None,
    status: Annotated[str | None, typer.Option(help="new, editing or done.")] = None,
    assignee: Text = None,
    note: Text = None,
    query: Query = None,
) -> list[Change]:
    """Set the status, assignee or note of entries."""
    return [
        changes.EditEntry(lemma, pos, status=status, assignee=assignee, note=note)
        for lemma in chosen(lemmas, query)
    ]


@entries.command()
@decision
def hide(lemmas: Lemmas = None, pos: Pos = None, query: Query = None) -> list[Change]:
    """Take false entries out of the lexicon."""
    return [changes.EditEntry(lemma, pos, hidden=True) for lemma in chosen(lemmas, query)]


@entries.command()
@decision
def unhide(lemmas: Lemmas = None, pos: Pos = None, query: Query = None) -> list[Change]:
    """Bring hidden entries back, with all that was decided about them."""
    return [changes.EditEntry(lemma, pos, hidden=False) for lemma in chosen(lemmas, query)]


@entries.command()
@decision
def supersenses(
    noun: str, classes: Annotated[list[str], typer.Argument(help="Such as ANI, or person.")]
) -> list[Change]:
    """Set a noun's supersenses. An empty one gives the build's back."""
    return [changes.SetSupersenses(noun, classes)]


@entries.command()
@decision
def gloss(
    noun: str, supersense: str, text: Annotated[str, typer.Argument(help="Empty to clear it.")]
) -> list[Change]:
    """Define the sense of a noun that one of its supersenses stands for."""
    return [changes.GlossNoun(noun, supersense, text)]
