"""The manual: its examples run on the demo lexicon, it names every command, and its links work."""

import gzip
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
import typer.main
from curating import senses
from demo_key import occurrences_meaning
from typer.testing import CliRunner

from lexbuild import Lexicon
from lexbuild.cli import make_app
from lexbuild.cli.demo import DEMO_CORPUS
from lexbuild.curation.changes import MergeSenses, SplitSense

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
EXAMPLE = re.compile(r"^```(console|python|sql)\n(.*?)^```", re.MULTILINE | re.DOTALL)
CODE_BLOCK = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
# A file that a page tells its reader to write: its name, a colon, and a block of text.
SHOWN_FILE = re.compile(r"`([\w.-]+)`:\n\n```text\n(.*?)```", re.DOTALL)
# tests/scheduling/test_cluster.py runs this page's example, against a stand-in for Slurm.
NEEDS_SLURM = DOCS / "how-to/cluster-and-gpu.md"
RUNNABLE = [page for page in PAGES if EXAMPLE.search(page.read_text()) and page != NEEDS_SLURM]
# These never return, or take hours; other tests run them on their own inputs.
ONLY_PARSED = re.compile(r"serve|worker|sql$|nouns train|encoder train|eval")
# The tests' shared server is an external one to lexbuild, and has no read-only role set up.
NEEDS_THE_EMBEDDED_SERVER = re.compile(r'\$ lexbuild db stop|"db", "url"')
SENSES_OF_VOLER = ("198", "199", "200")


def name_of(page):
    return str(page.relative_to(ROOT))


@pytest.fixture
def embedded_demo(demo, tmp_path):
    """The demo on a server of its own, as a reader of the manual has it."""
    lexicon = Lexicon(tmp_path / "home")
    demo.backup(tmp_path / "demo.zip")
    try:
        lexicon.restore(tmp_path / "demo.zip")
        yield lexicon
    finally:
        lexicon.stop()


@pytest.fixture
def lexicon(page, request, monkeypatch):
    """The demo lexicon that the page's commands and programs find."""
    is_embedded = NEEDS_THE_EMBEDDED_SERVER.search(page.read_text())
    lexicon = request.getfixturevalue("embedded_demo" if is_embedded else "demo_copy")
    for name, value in lexicon.home.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    # One lexicon for all the commands of a page, which then load the encoder once.
    monkeypatch.setattr("lexbuild.cli.options.Lexicon", lambda quiet: lexicon)
    monkeypatch.setattr("lexbuild.Lexicon", lambda: lexicon, raising=False)
    return lexicon


@pytest.fixture
def named_files(page, tmp_path, monkeypatch):
    """A working folder with the files that the manual names."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(DEMO_CORPUS, "texts")
    Path("novels").mkdir()
    shutil.copy(DEMO_CORPUS / "recit.conllu", "novels")
    news = (DEMO_CORPUS / "presse.conllu").read_bytes() + b"\n"
    Path("news.conllu.gz").write_bytes(gzip.compress(news))
    Path("letter.txt").write_text("On nous a volé deux poules cette nuit.")
    job = re.search("```toml\n(.*?)```", (DOCS / "how-to/schedule.md").read_text(), re.DOTALL)[1]
    Path("nightly.toml").write_text(job)
    for name, text in SHOWN_FILE.findall(page.read_text()):
        Path(name).write_text(text)


def divide_voler_as_the_manual_does(lexicon):
    """Give it one sense for 'to fly' and two for 'to steal', whatever the build found."""
    flying, *others = senses(lexicon)
    if others:
        lexicon.decide(MergeSenses(flying, others))
    thefts = occurrences_meaning("voler", "steal")
    [stealing] = lexicon.decide(SplitSense(flying, thefts)).new_senses
    [pilfering] = lexicon.decide(SplitSense(stealing, thefts[:7])).new_senses
    return flying, stealing, pilfering


def with_real_sense_ids(example, lexicon):
    """Another processor may give other senses than those that the manual shows."""
    if not any(shown in example for shown in SENSES_OF_VOLER):
        return example
    ids = divide_voler_as_the_manual_does(lexicon)
    real = {shown: str(sense) for shown, sense in zip(SENSES_OF_VOLER, ids, strict=True)}
    return re.sub(r"\b\d+\b", lambda number: real.get(number[0], number[0]), example)


def run_commands(block):
    """Run the lines that begin with a prompt. The others are output."""
    for line in re.findall(r"^\$ (.*)", block.replace("\\\n", ""), re.MULTILINE):
        program, *arguments = shlex.split(line, comments=True)
        assert program == "lexbuild"
        if ONLY_PARSED.match(" ".join(arguments)):
            arguments.append("--help")
        done = CliRunner().invoke(make_app(), arguments)
        assert done.exit_code == 0, (line, done.output, done.exception)


@pytest.mark.parametrize("page", RUNNABLE, ids=name_of)
@pytest.mark.slow
def test_the_examples_work(page, lexicon, named_files):
    python_names = {}
    for kind, block in EXAMPLE.findall(with_real_sense_ids(page.read_text(), lexicon)):
        if kind == "console":
            run_commands(block)
        elif kind == "python":
            exec(block, python_names)
        else:
            for query in re.findall(r"^SELECT.*?;", block, re.MULTILINE | re.DOTALL):
                lexicon.sql(query)


def test_every_command_and_option_is_in_the_manual():
    manual = " ".join(" ".join(page.read_text() for page in PAGES).split())
    commands = []
    for name, command in typer.main.get_command(make_app()).commands.items():
        assert re.search(rf"(lexbuild |`){name}\b", manual), name
        commands.append(command)
        for inner_name, inner in getattr(command, "commands", {}).items():
            if not inner.hidden:
                assert re.search(rf"({name} |`){inner_name}\b", manual), (name, inner_name)
                commands.append(inner)

    named_options = set(re.findall(r"(?<![\w-])--?\w[\w-]*", manual))
    for command in commands:
        for parameter in command.params:
            if parameter.param_type_name == "option":
                spellings = {*parameter.opts, *parameter.secondary_opts}
                assert spellings & named_options, (command.name, spellings)


def prose_of(page):
    return CODE_BLOCK.sub("", page.read_text())


def links_of(page):
    """The file and the anchor, which may be empty, of each link to another part of the project."""
    for address in re.findall(r"\]\((?!https?:)([^)]*)\)", prose_of(page)):
        path, _, anchor = address.partition("#")
        target = page.parent / path if path else page
        yield target.resolve(), anchor


def anchors_of(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=name_of)
def test_every_link_and_anchor_leads_somewhere(page):
    for target, anchor in links_of(page):
        assert target.exists(), target
        if anchor:
            assert anchor in anchors_of(target), f"{target}#{anchor}"


def test_the_table_of_contents_lists_every_page():
    contents = DOCS / "README.md"
    listed = {target for target, _ in links_of(contents)}
    assert listed == {page.resolve() for page in DOCS.rglob("*.md") if page != contents}
