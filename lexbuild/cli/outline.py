"""lexbuild reference, and the commands that nest senses."""

from typing import Annotated

import typer

from lexbuild.cli.deciding import decision
from lexbuild.cli.options import RowStyleOption, open_lexicon
from lexbuild.cli.output import RowStyle, print_rows
from lexbuild.model import changes
from lexbuild.model.changes import Change
from lexbuild.store.cross_references import ProposedReference

references = typer.Typer(help="Refer from one sense to another.", no_args_is_help=True)

BothWays = Annotated[bool, typer.Option("--both-ways", help="And from the target to the sense.")]


@decision
def nest(
    senses: list[int], under: Annotated[int, typer.Option(help="A main sense of the same verb.")]
) -> list[Change]:
    """Make senses the sub-senses of another: 1a, 1b."""
    return [changes.NestSense(sense, under) for sense in senses]


@decision
def unnest(senses: list[int]) -> list[Change]:
    """Make sub-senses main senses again."""
    return [changes.NestSense(sense, None) for sense in senses]


@references.command()
@decision
def add(
    sense: int,
    target: int,
    kind: Annotated[str, typer.Option(help="synonym, antonym or see-also.")] = "see-also",
    both_ways: BothWays = False,
) -> list[Change]:
    """Refer from a sense to another, of any verb."""
    wanted: list[Change] = [changes.AddReference(sense, target, kind)]
    if both_ways:
        wanted.append(changes.AddReference(target, sense, kind))
    return wanted


@references.command()
@decision
def remove(sense: int, target: int, both_ways: BothWays = False) -> list[Change]:
    """Take a reference out of a sense."""
    wanted: list[Change] = [changes.RemoveReference(sense, target)]
    if both_ways:
        wanted.append(changes.RemoveReference(target, sense))
    return wanted


@references.command()
def propose(lemma: str, style: RowStyleOption = RowStyle.TABLE) -> None:
    """List the senses of other verbs that are most like each sense of this one."""
    print_rows(ProposedReference._fields, open_lexicon().propose_references(lemma), style)
