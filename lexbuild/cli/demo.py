"""lexbuild demo."""

import os
import shlex
import shutil
import sys
from hashlib import sha256
from pathlib import Path
from typing import Annotated

import typer

from lexbuild.api import Lexicon
from lexbuild.cli.corpus import add_and_report
from lexbuild.cli.entry_text import print_entries
from lexbuild.home import Home
from lexbuild.store.showcase import KeywordInContext, lemmas_to_show, line_to_show

DEMO_CORPUS = Path(__file__).parents[1] / "demo"
_NAME = "demo"


def demo(
    corpus: Annotated[
        list[Path] | None, typer.Argument(help="Your files. Default: a model-written corpus.")
    ] = None,
    lang: Annotated[str, typer.Option(help="The language of your files.")] = "fr",
) -> None:
    """Build a small lexicon in a home of its own, and print a few entries."""
    if not corpus:
        print("The demo corpus is about 600 model-written French sentences, parsed by spaCy.")
    paths = [path.resolve() for path in corpus or [DEMO_CORPUS]]
    lexicon = Lexicon(_demo_home(paths if corpus else [], lang), quiet=False)
    add_and_report(lexicon, paths, name=None if corpus else _NAME, lang=lang)
    print(lexicon.build().summary)
    print()
    with lexicon.database.snapshot() as connection:
        lemmas = lemmas_to_show(connection)
        line = line_to_show(connection, lemmas[0])
    for lemma in lemmas:
        print_entries(lexicon.entries(lemma), lexicon.language)
    _suggest(lexicon, lemmas[0], line)


def _demo_home(paths: list[Path], lang: str) -> Path:
    """One per corpus, so that no two demos mix, nor any with the user's lexicon."""
    parent = Home.locate().path
    if not paths:
        return parent / _NAME
    digest = sha256(repr((sorted(paths), lang)).encode()).hexdigest()
    return parent / f"{_NAME}-{digest[:8]}"


def _command_to_type() -> str:
    """The program's whole path, unless its name alone would find it."""
    program = Path(sys.executable).with_name("lexbuild")
    if shutil.which("lexbuild") == str(program) or not program.exists():
        return "lexbuild"
    return shlex.quote(str(program))


def _suggest(lexicon: Lexicon, lemma: str, line: KeywordInContext) -> None:
    marked = f"{line.left_context}[{line.keyword}]{line.right_context}"
    if marked.count("[") > 1 or marked.startswith("-"):
        marked = line.occurrence_id  # The command would misread such a sentence.
    command = _command_to_type()
    print("Try next:")
    if os.environ.get("LEXBUILD_DATABASE_URL"):
        print("  unset LEXBUILD_DATABASE_URL")
    print(f"  export LEXBUILD_HOME={shlex.quote(str(lexicon.home.path))}")
    for arguments in (
        f"show {shlex.quote(lemma)} --all",
        f"similar {shlex.quote(marked)}",
        'sql "select lemma, frame, share from verb_frame order by frequency desc limit 10"',
        "export tsv -o lexicon-tsv",
        "serve",
    ):
        print(f"  {command} {arguments}")
    print("For a lexicon of your own, in a new shell:")
    print(f"  {command} corpus add PATH && {command} build")
