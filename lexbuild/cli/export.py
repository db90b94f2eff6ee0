"""lexbuild export."""

from pathlib import Path
from typing import Annotated

import typer

from lexbuild.cli.options import Encoding, open_lexicon


def export(
    format: Annotated[str, typer.Argument(help="tsv, jsonld, lmf, wn-lmf, tei, html or xlsx.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A file; for tsv and html, a folder or a .zip.")
    ],
    profile: Annotated[
        str | None, typer.Option(help="A named set of filters, or a TOML file of them.")
    ] = None,
    pos: Annotated[str | None, typer.Option(help="verb or noun.")] = None,
    min_frequency: Annotated[int | None, typer.Option(help="Leave out rarer lemmas.")] = None,
    lemmas: Annotated[Path | None, typer.Option(help="Only these lemmas, one a line.")] = None,
    encoding: Encoding = "utf-8",
    approved_only: Annotated[
        bool | None, typer.Option("--approved-only", help="Only approved senses and their verbs.")
    ] = None,
    examples: Annotated[bool | None, typer.Option(help="Whether to quote sentences.")] = None,
    unquoted_corpus: Annotated[
        list[str] | None, typer.Option(help="Quote no sentence of this corpus. May be repeated.")
    ] = None,
) -> None:
    """Write the lexicon for other tools. Options override the profile."""
    from lexbuild.files import read_list

    exported = open_lexicon().export(
        format,
        output,
        profile,
        pos=pos,
        min_frequency=min_frequency,
        lemmas=read_list(lemmas, encoding) if lemmas else None,
        approved_only=approved_only,
        examples=examples,
        unquoted_corpora=unquoted_corpus or None,
    )
    if exported.missing_lemmas:
        print(f"Not in the lexicon, or filtered out: {', '.join(exported.missing_lemmas)}.")
    noun = "entry" if exported.entries == 1 else "entries"
    print(f"Wrote {exported.entries:,} {noun} to {exported.path}.")
