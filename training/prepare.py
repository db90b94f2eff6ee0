"""Gather all the data in a working folder, split into pieces."""

import lzma
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from lexbuild.methods.nouns.seeds import read_seeds
from training import corpus, sources
from training.hub import hub_tokenizer
from training.words import save_words

Readers = dict[str, Callable[[], pd.DataFrame]]


def prepare(data: Path, home: Path, folder: Path) -> None:
    """A source that is already in the folder is kept: delete its files to read it again."""
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer = hub_tokenizer()
    readers = _verb_readers(data, home) | _noun_readers(data, home)
    for name, read in readers.items():
        if not (folder / f"{name}.parquet").exists():
            print(f"Reading {name}.", flush=True)
            save_words(read(), tokenizer, folder / name)


def _verb_readers(data: Path, home: Path) -> Readers:
    """The names that end in `_dev` are for measuring, and their verbs are never trained on."""
    modern, wordnet = sources.modern_senses(), sources.wordnet_senses(data)
    modern_dev = set(modern.loc[modern["split"] == "dev", "lemma"])
    held_out = set(modern_dev)
    for name in ("frenchsemeval-dev", "semcor-dev"):
        held_out.update(sources.read_table(data / f"gold/{name}.key.tsv")["lemma"])

    def modern_uses(dev: bool) -> pd.DataFrame:
        ids = [occurrence.sentence_id for occurrence in sources.labelled_occurrences()]
        uses = sources.modern_uses(corpus.find_sentences(home, ids))
        return uses[uses["lemma"].isin(modern_dev) == dev]

    return {
        "littre": lambda: sources.littre_uses(data),
        "littre_definitions": lambda: sources.definitions(sources.littre_senses(data)),
        "semcor": lambda: sources.semcor_uses(data),
        "wordnet_examples": lambda: sources.wordnet_examples(wordnet),
        "wordnet_definitions": lambda: sources.definitions(wordnet),
        "wordnet_synonyms": lambda: sources.synonym_definitions(wordnet, held_out),
        "modern": lambda: modern_uses(dev=False),
        "modern_definitions": lambda: sources.definitions(modern),
        "modern_synonyms": lambda: sources.synonym_definitions(modern, held_out),
        "modern_dev": lambda: modern_uses(dev=True),
        "frenchsemeval_dev": lambda: sources.gold_verbs(data, "frenchsemeval-dev"),
        "semcor_dev": lambda: sources.gold_verbs(data, "semcor-dev"),
        "mclwic": lambda: sources.gold_pairs(data, "mclwic-dev"),
        "foreign_verbs": sources.foreign_verbs,
    }


def _noun_readers(data: Path, home: Path) -> Readers:
    return {
        "corpus": lambda: corpus.sample_corpus(home).assign(label=""),
        "english_nouns": lambda: sources.english_nouns(data),
        "frsemcor": lambda: sources.gold_nouns(data, "frsemcor-train"),
        "frsemcor_dev": lambda: sources.gold_nouns(data, "frsemcor-dev"),
        "streusle_dev": lambda: sources.gold_nouns(data, "streusle-dev"),
        "spanish_nouns": lambda: _spanish_nouns(data),
    }


def _spanish_nouns(data: Path) -> pd.DataFrame:
    with lzma.open(data / "treebanks/es_gsd-ud-dev.conllu.xz", "rt", encoding="utf-8") as file:
        treebank = file.read()
    classes = read_seeds(sources.CHECKS / "spanish_nouns.txt").by_lemma
    return sources.treebank_nouns(treebank, classes)
