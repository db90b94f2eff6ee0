"""lexbuild undo, history, review, diff, publish and release."""

from operator import itemgetter
from pathlib import Path
from typing import Annotated, Any

import typer

from lexbuild.cli.deciding import Author, Preview, Reason, Version, report, summary
from lexbuild.cli.options import Encoding, RowStyleOption, open_lexicon
from lexbuild.cli.output import RowStyle, print_rows
from lexbuild.errors import LexbuildError
from lexbuild.model.changes import Undo
from lexbuild.model.sentence import normalise
from lexbuild.store import overview
from lexbuild.store.differences import Difference
from lexbuild.store.history import HistoryItem, Step, list_history, list_steps

releases = typer.Typer(help="Freeze the lexicon under a name.", no_args_is_help=True)

Limit = Annotated[int, typer.Option("--limit", "-n", min=1, help="At most so many lines.")]
State = Annotated[str | None, typer.Argument(help="A build's number, or a release's name.")]

_HISTORY_COLUMNS = (
    "decision_id",
    "decided_at",
    "author",
    "lemma",
    "undone",
    "kind",
    "reason",
    "change",
)
_REVIEW_COLUMNS = (
    "lemma",
    "sense_id",
    "reasons",
    "priority",
    "frequency",
    "status",
    "assignee",
    "label",
)


def undo(
    decision: Annotated[int | None, typer.Argument(help="Default: your last.")] = None,
    only: Annotated[bool, typer.Option("--only", help="Spare those recorded with it.")] = False,
    author: Author = None,
    reason: Reason = "",
    version: Version = None,
    preview: Preview = False,
) -> None:
    """Take back a decision, and those of the same command. Undo an undo to redo."""
    lexicon = open_lexicon()
    if not only:
        outcome = lexicon.undo(
            decision, author=author, reason=reason, preview=preview, versions=version
        )
    elif decision is None:
        raise LexbuildError("--only needs a decision's number. See: lexbuild history")
    else:
        outcome = lexicon.decide(
            Undo(decision), author=author, reason=reason, versions=version, preview=preview
        )
    report(outcome, preview)


def history(
    lemma: Annotated[str | None, typer.Argument(help="Default: every entry.")] = None,
    author: Annotated[str | None, typer.Option(help="Only this editor's.")] = None,
    each: Annotated[bool, typer.Option("--each", help="A row for each decision.")] = False,
    limit: Limit = 50,
    style: RowStyleOption = RowStyle.TABLE,
) -> None:
    """List what each command or form decided, the latest first.

    The formats for programs have a row for each decision.
    """
    lemma = None if lemma is None else normalise(lemma)
    with open_lexicon().database.snapshot() as connection:
        if each or style != RowStyle.TABLE:
            items = list_history(connection, lemma=lemma, author=author, size=limit).items
            rows = [_row_of_decision(item, style) for item in items]
        else:
            steps = list_steps(connection, lemma=lemma, author=author, size=limit).items
            rows = [_row_of_step(step) for step in steps]
    cells_of = itemgetter(*_HISTORY_COLUMNS)
    print_rows(_HISTORY_COLUMNS, [cells_of(row) for row in rows], style)


def _row_of_decision(item: HistoryItem, style: RowStyle) -> dict[str, Any]:
    return item._asdict() | {
        "decided_at": f"{item.decided_at:%Y-%m-%d %H:%M}",
        "change": summary(item.fields) if style == RowStyle.TABLE else item.fields,
    }


def _row_of_step(step: Step) -> dict[str, Any]:
    """Its first decision stands for all, and `undo` takes that one's number."""
    row = _row_of_decision(step.first, RowStyle.TABLE)
    if step.decisions > 1:
        row["change"] = f"{step.decisions:,} decisions, from: {row['change']}"
        is_partly_undone = 0 < step.standing < step.decisions
        row["undone"] = "partly" if is_partly_undone else step.standing == 0
    return row


def review(
    headwords: Annotated[Path | None, typer.Option(help="Only these lemmas, one a line.")] = None,
    assignee: Annotated[str | None, typer.Option(help="Empty for unassigned entries.")] = None,
    status: Annotated[str | None, typer.Option(help="new, editing or done.")] = None,
    limit: Limit = 30,
    encoding: Encoding = "utf-8",
    style: RowStyleOption = RowStyle.TABLE,
) -> None:
    """List the senses that most need an editor."""
    from lexbuild.files import read_list

    lemmas = read_list(headwords, encoding) if headwords else None
    queue = open_lexicon().review_queue(lemmas, assignee=assignee, status=status, limit=limit)
    cells_of = itemgetter(*_REVIEW_COLUMNS)
    print_rows(_REVIEW_COLUMNS, [cells_of(item) for item in queue], style)


def diff(old: State = None, new: State = None, style: RowStyleOption = RowStyle.TABLE) -> None:
    """List what changed, by default from the previous build to the present lexicon."""
    print_rows(Difference._fields, open_lexicon().diff(old, new), style)


def publish(build: int) -> None:
    """Publish a build that was held back, or an earlier one again, with today's decisions."""
    open_lexicon().publish(build)
    print(f"Published build {build}.")


@releases.command()
def create(name: str, note: str = "", author: Author = None) -> None:
    """Freeze the curated lexicon. Read it with the option --release of show, sql and export."""
    open_lexicon().release(name, author=author, note=note)
    print(f"Released {name}.")


@releases.command("list")
def list_releases(style: RowStyleOption = RowStyle.TABLE) -> None:
    """List the releases."""
    with open_lexicon().database.snapshot() as connection:
        print_rows(overview.ReleaseSummary._fields, overview.list_releases(connection), style)
