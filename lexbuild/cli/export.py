"""lexbuild export and import."""

from pathlib import Path
from typing import Annotated

import typer

from lexbuild.cli.deciding import Author, Preview, Reason
from lexbuild.cli.options import Encoding, Release, open_lexicon


def export(
    format: Annotated[str, typer.Argument(help="tsv, jsonld, lmf, wn-lmf, tei, html or xlsx.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A file; for tsv and html, a folder or a .zip.")
    ],
    release: Release = None,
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
    layout: Annotated[
        str | None, typer.Option(help="For html: evidence, with the figures, or dictionary.")
    ] = None,
    lines: Annotated[
        bool | None, typer.Option("--lines", help="For tsv: add every line that has a sense.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace even edited or unrelated files.")
    ] = False,
) -> None:
    """Write the lexicon for other tools. Options override the profile."""
    from lexbuild.files import read_list

    exported = open_lexicon().export(
        format,
        output,
        profile=profile,
        release=release,
        overwrite=overwrite,
        pos=pos,
        min_frequency=min_frequency,
        lemmas=read_list(lemmas, encoding) if lemmas else None,
        approved_only=approved_only,
        examples=examples,
        unquoted_corpora=unquoted_corpus or None,
        layout=layout,
        lines=lines,
    )
    if exported.missing_lemmas:
        print(f"Not in the lexicon, or filtered out: {', '.join(exported.missing_lemmas)}.")
    noun = "entry" if exported.entries == 1 else "entries"
    print(f"Wrote {exported.entries:,} {noun} to {exported.path}.")


def import_senses(
    path: Annotated[Path, typer.Argument(help="TSV, CSV, xlsx or ods, or a TSV export.")],
    preview: Preview = False,
    author: Author = None,
    reason: Reason = "",
    encoding: Annotated[str | None, typer.Option(help="If not UTF-8, UTF-16 or cp1252.")] = None,
) -> None:
    """Record the edits made to an exported senses table, all or none."""
    edits = open_lexicon().import_senses(
        path, author=author, reason=reason, encoding=encoding, preview=preview
    )
    for edit in edits:
        for column, (old, new) in edit.cells.items():
            print(f"{edit.lemma}, sense {edit.sense_id}, {column}: {old!r} → {new!r}")
    senses = "1 sense" if len(edits) == 1 else f"{len(edits):,} senses"
    if not edits:
        print("The table has no new edit. Nothing was recorded.")
    elif preview:
        print(f"{senses} would change. Nothing was recorded.")
    else:
        print(f"Changed {senses}. To take it all back, run: lexbuild undo")
