"""The command line: thin shells over the Python API."""

import gc
import io
import signal
import sys
from collections.abc import Iterable
from importlib import import_module

import typer

# Each names a function, or a group of commands, in a module of this package.
COMMANDS = {
    "demo": "demo.demo",
    "corpus": "corpus.app",
    "build": "build.build",
    "show": "lookup.show",
    "sketch": "sketch.sketch",
    "sql": "database.sql",
    "tag": "lookup.tag",
    "similar": "lookup.similar",
    "export": "export.export",
    "import": "export.import_senses",
    "nouns": "nouns.nouns_app",
    "seeds": "nouns.seeds_app",
    "encoder": "encoder.app",
    "eval": "evaluate.app",
    "sense": "senses.app",
    "reference": "outline.references",
    "idiom": "idioms.app",
    "frame": "frames.frames",
    "slot": "frames.slots",
    "example": "editing.examples",
    "occurrence": "editing.occurrences",
    "entry": "editing.entries",
    "dictionary": "dictionaries.app",
    "undo": "history.undo",
    "history": "history.history",
    "review": "history.review",
    "diff": "history.diff",
    "publish": "history.publish",
    "release": "history.releases",
    "job": "jobs.app",
    "worker": "jobs.worker",
    "serve": "web.serve",
    "account": "web.accounts",
    "db": "database.app",
    "faiss": "faiss.faiss",
}


def make_app(names: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        help="Turn corpora into a valency and supersense lexicon. Start with: lexbuild demo",
        callback=lambda: None,  # Without one, a lone command would not be called by its name.
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"max_content_width": 120},
    )
    for name in names:
        module, attribute = COMMANDS[name].split(".")
        command = getattr(import_module(f"{__name__}.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    # Imports make up to a million objects, which the collector would scan again and again.
    gc.set_threshold(100_000)
    from lexbuild.cli.failures import USER_ERRORS, explain

    # A scheduler's SIGTERM must wind a build down as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # Declaring every command takes as long as a lookup, so only the one asked for is declared.
    asked = sys.argv[1] if len(sys.argv) > 1 else ""
    try:
        app = make_app([asked] if asked in COMMANDS else COMMANDS)
        app(prog_name="lexbuild")
    except USER_ERRORS as error:
        sys.exit(explain(error))
    finally:
        gc.freeze()  # Or it would scan them once more on the way out.
