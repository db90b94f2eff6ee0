"""lexbuild sketch."""

from collections.abc import Sequence
from textwrap import fill
from typing import Annotated

import typer

from lexbuild.cli.options import AsJson, open_lexicon
from lexbuild.cli.output import RowStyle, print_records, print_rows
from lexbuild.lookup.sketches import USUAL_LIMIT
from lexbuild.model.sketch import Collocation, Relation, Sketch

_WIDTH = 100
_SUPERSENSE_WIDTH = 15
_NO_BREAK_SPACE = "\u00a0"

SenseId = Annotated[int | None, typer.Option(help="Only the lines of the sense with this id.")]


def sketch(
    lemma: str,
    other_lemma: Annotated[str | None, typer.Argument(help="To set beside it.")] = None,
    pos: Annotated[str | None, typer.Option(help="verb or noun, for a lemma that is both.")] = None,
    sense: SenseId = None,
    other_sense: SenseId = None,
    limit: Annotated[int, typer.Option("--limit", "-n", help="Words a slot.")] = USUAL_LIMIT,
    as_json: AsJson = False,
) -> None:
    """Print the words that go with a verb or a noun in the whole corpus, slot by slot."""
    sketches = open_lexicon().sketch(
        lemma, other_lemma, pos=pos, sense=sense, other_sense=other_sense, limit=limit
    )
    if as_json:
        print_records(sketches)
        return
    for one in sketches:
        print(f"{_name(one)} ({one.pos.lower()}), lines: {one.frequency:,}")
    if any(one.sense_id for one in sketches):
        print(
            "A sense counts only the lines that have one. To give one to all: lexbuild sense assign"
        )
    if len(sketches) == 2:
        _print_side_by_side(sketches[0], sketches[1])
    else:
        _print_relations(sketches[0].relations)


def _name(sketch: Sketch) -> str:
    return f"{sketch.lemma} #{sketch.sense_id}" if sketch.sense_id else sketch.lemma


def _title(relation: Relation) -> str:
    if relation.heads is None:
        return relation.slot
    return f"{relation.slot} of {relation.heads.lower()}s"


def _print_relations(relations: Sequence[Relation]) -> None:
    print("Each word has its number of lines and its logDice.")
    for relation in relations:
        heading = f"\n{_title(relation)}: {relation.frequency:,}"
        if len(relation.collocations) < relation.distinct:
            heading += f" ({len(relation.collocations):,} of {relation.distinct:,} words)"
        print(heading)
        for supersense, collocations in relation.by_supersense().items():
            first_indent = f"  {supersense or '':{_SUPERSENSE_WIDTH}}"
            words = fill(
                ", ".join(_scored(one).replace(" ", _NO_BREAK_SPACE) for one in collocations),
                width=_WIDTH,
                initial_indent=first_indent,
                subsequent_indent=" " * len(first_indent),
                break_on_hyphens=False,
            )
            print(words.replace(_NO_BREAK_SPACE, " "))


def _scored(collocation: Collocation) -> str:
    return f"{collocation.word} {_figures(collocation)}"


def _figures(collocation: Collocation) -> str:
    if collocation.log_dice is None:
        return f"{collocation.frequency:,}"
    return f"{collocation.frequency:,} ({collocation.log_dice:.1f})"


def _print_side_by_side(first: Sketch, second: Sketch) -> None:
    for left, right in zip(first.relations, second.relations, strict=True):
        print(f"\n{_title(left)}: {left.frequency:,} and {right.frequency:,}")
        rows = [
            (own.word, own.supersense, _figures(own), _figures(other))
            for own, other in zip(left.collocations, right.collocations, strict=True)
        ]
        if rows:
            print_rows(("word", "supersense", _name(first), _name(second)), rows, RowStyle.TABLE)
