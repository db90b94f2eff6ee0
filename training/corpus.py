"""Read sentences from a home that holds the reference corpus. Nothing is written to it."""

from pathlib import Path
from typing import Any

import pandas as pd
from sqlalchemy import text

from lexbuild import Lexicon


def sample_corpus(home: Path) -> pd.DataFrame:
    """Unlabelled verbs and nouns, for a teacher to label."""
    return query_corpus(
        home,
        "corpus_sample.sql",
        longest_sentence=300,
        rarest_verb=8,
        lines_per_verb=120,
        rarest_noun=3,
        lines_per_noun=4,
    )


def find_sentences(home: Path, ids: list[int]) -> dict[int, str]:
    found = query_corpus(home, "corpus_sentences.sql", ids=ids)
    texts = dict(zip(found["id"], found["text"], strict=True))
    missing = set(ids) - set(texts)
    if missing:
        raise SystemExit(f"{home} lacks {len(missing)} sentences of the reference corpus.")
    return texts


def query_corpus(home: Path, file: str, **parameters: Any) -> pd.DataFrame:
    """The answer to the statement in a file of this folder."""
    statement = text(Path(__file__).with_name(file).read_text(encoding="utf-8"))
    with Lexicon(home).database.snapshot() as connection:
        return pd.read_sql(statement, connection, params=parameters)
