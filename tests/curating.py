"""A small real lexicon to curate, and ways to look at it."""

import shutil

import pytest

from lexbuild import Lexicon
from lexbuild.cli.demo import DEMO_CORPUS
from lexbuild.curation.changes import SplitSense

VERBS = ("voler", "porter")
CORPORA = ("conversation", "pratique", "presse", "recit")
LEXICAL_VIEWS = (
    "entry hidden_entry verb_sense verb_frame idiom_frame rejected_frame sense_frame slot "
    "slot_type slot_filler example similar_sense noun_signature noun_supersense noun_example "
    "noun_polysemy concordance cross_reference translation noun_gloss corrected_frame alternation "
    "argument idiom"
).split()


def copy_of(lexicon, databases, folder):
    home = shutil.copytree(lexicon.home.path, folder / "home")
    return Lexicon(home, databases.create(lexicon.database.engine.url.database))


def add(lexicon, name):
    lexicon.add_corpus(lexicon.home.path / "texts" / f"{name}.conllu", name=name)


_built = {}


@pytest.fixture
def lexicon(demo, databases, tmp_path_factory, tmp_path):
    """The demo's sentences with two of its verbs, as four corpora. It rebuilds in a moment."""
    if not _built:
        small = copy_of(demo, databases, tmp_path_factory.mktemp("small"))
        small.remove_corpus("demo")
        for name in CORPORA:
            blocks = (DEMO_CORPUS / f"{name}.conllu").read_text(encoding="utf-8").split("\n\n")
            kept = [b for b in blocks if any(f"\t{verb}\tVERB" in b for verb in VERBS)]
            text = small.home.folder("texts") / f"{name}.conllu"
            text.write_text("\n\n".join([*kept, ""]), encoding="utf-8")
            add(small, name)
        small.build(max_loss=1)
        small.build()  # Which drops the demo's own build.
        _built["small"] = small
    copy = copy_of(_built["small"], databases, tmp_path)
    yield copy
    databases.made.remove(name := copy.database.engine.url.database)
    databases.run(f"DROP DATABASE {name} WITH (FORCE)")


def column(lexicon, query, *parameters, **options):
    return [next(iter(row.values())) for row in lexicon.sql(query, parameters or None, **options)]


def senses(lexicon, lemma="voler"):
    """By id, in order of rank."""
    return {sense.id: sense for sense in lexicon.entries(lemma)[0].senses}


def three_senses(lexicon):
    """The ids of three senses of *voler*. If the build found fewer, the largest is split."""
    while len(senses(lexicon)) < 3:
        largest = next(iter(senses(lexicon)))
        lexicon.decide(SplitSense(largest, members(lexicon, largest)[::3]))
    return list(senses(lexicon))[:3]


def lines(lexicon, lemma="voler"):
    """The sense of each occurrence."""
    query = """SELECT occurrence_id, sense_id FROM concordance
               WHERE lemma = %s AND pos = 'VERB' ORDER BY 1"""
    return {row["occurrence_id"]: row["sense_id"] for row in lexicon.sql(query, [lemma])}


def members(lexicon, sense, lemma="voler"):
    return [occurrence for occurrence, found in lines(lexicon, lemma).items() if found == sense]


def examples(sense):
    return [*sense.examples, *(example for frame in sense.frames for example in frame.examples)]


def successor(lexicon, sense):
    return column(lexicon, "SELECT current_sense(%s)", sense)[0]


def dump(lexicon, release=None, views=LEXICAL_VIEWS):
    """All that readers see, but for versions."""
    parts = (
        f"(SELECT array_agg((to_jsonb(v) - 'version')::text) FROM {view} v) {view}"
        for view in views
    )
    [found] = lexicon.sql(f"SELECT {', '.join(parts)}", release=release)
    return {view: sorted(rows or ()) for view, rows in found.items()}
