"""lexbuild build."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from lexbuild.cli.failures import explain
from lexbuild.cli.options import Scheduler, open_lexicon
from lexbuild.errors import Held


def build(
    recipe: Annotated[str | None, typer.Option(help="default, seeds or paper.")] = None,
    encoder: Annotated[
        str | None, typer.Option(help="A Hugging Face name, a folder, or a file that you trained.")
    ] = None,
    headwords: Annotated[
        Path | None, typer.Option(help="Lemmas to sample more deeply, one a line.")
    ] = None,
    headwords_only: Annotated[
        bool | None, typer.Option(help="Drop the other entries, which are kept by default.")
    ] = None,
    granularity: Annotated[
        float | None, typer.Option(help="Above 1 for more senses, below for fewer.")
    ] = None,
    verb_sample: Annotated[int | None, typer.Option(help="Occurrences encoded per verb.")] = None,
    noun_sample: Annotated[int | None, typer.Option(help="Occurrences encoded per noun.")] = None,
    min_frequency: Annotated[int | None, typer.Option(help="Rarer lemmas get no entry.")] = None,
    max_loss: Annotated[
        float | None, typer.Option(help="The share of the lexicon that may go, from 0 to 1.")
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Describe every entry again, and copy none.")
    ] = False,
    encoding: Annotated[str, typer.Option(help="That of the headwords' file.")] = "utf-8",
    scheduler: Scheduler = None,
) -> None:
    """Build the lexicon from the corpora, and publish it. Options override lexbuild.toml.

    A build that loses much of the lexicon is held back, with exit code 3.
    """
    from lexbuild.files import read_list

    lexicon = open_lexicon()
    try:
        with lexicon.cluster(scheduler):
            built = lexicon.build(
                full=full,
                recipe=recipe,
                encoder=encoder,
                headwords=read_list(headwords, encoding) if headwords else None,
                headwords_only=headwords_only,
                granularity=granularity,
                verb_sample=verb_sample,
                noun_sample=noun_sample,
                min_frequency=min_frequency,
                max_loss=max_loss,
            )
    except Held as held:
        print(explain(held), file=sys.stderr)
        sys.exit(Held.EXIT_CODE)
    print(built.summary)
