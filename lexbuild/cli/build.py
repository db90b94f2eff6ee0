"""lexbuild build."""

from pathlib import Path
from typing import Annotated, Any

import typer

from lexbuild.api import Lexicon
from lexbuild.cli.options import open_lexicon


def build(
    recipe: Annotated[str | None, typer.Option(help="default, seeds or paper.")] = None,
    encoder: Annotated[str | None, typer.Option(help="A Hugging Face name, or a folder.")] = None,
    headwords: Annotated[
        Path | None, typer.Option(help="Only these lemmas, one a line, sampled more deeply.")
    ] = None,
    granularity: Annotated[
        float | None, typer.Option(help="Above 1 for more senses, below for fewer.")
    ] = None,
    verb_sample: Annotated[int | None, typer.Option(help="Occurrences encoded per verb.")] = None,
    noun_sample: Annotated[int | None, typer.Option(help="Occurrences encoded per noun.")] = None,
    min_frequency: Annotated[int | None, typer.Option(help="Rarer lemmas get no entry.")] = None,
) -> None:
    """Build the lexicon from the corpora, and publish it. Options override lexbuild.toml."""
    from lexbuild.files import read_list

    build_and_report(
        open_lexicon(),
        recipe=recipe,
        encoder=encoder,
        headwords=read_list(headwords) if headwords else None,
        granularity=granularity,
        verb_sample=verb_sample,
        noun_sample=noun_sample,
        min_frequency=min_frequency,
    )


def build_and_report(lexicon: Lexicon, **settings: Any) -> None:
    built = lexicon.build(**settings)
    if built.missing_headwords:
        print(f"Not in the corpus: {', '.join(built.missing_headwords)}.")
    print(
        f"Published build {built.id} in {built.seconds:,.0f} s: {built.verbs:,} verbs with "
        f"{built.senses:,} senses, and {built.nouns:,} nouns."
    )
