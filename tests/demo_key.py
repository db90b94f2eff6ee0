"""The model-labelled senses of seven verbs of the demo."""

from functools import cache
from pathlib import Path

from lexbuild.cli.demo import DEMO_CORPUS
from lexbuild.corpus.answer_keys import locate, read_key
from lexbuild.corpus.conllu import read_blocks, read_sentence
from lexbuild.files import read_lines
from lexbuild.model.sentence import Occurrence

DATA = Path(__file__).parent / "data"
SENSES = read_key(DATA / "demo-senses.tsv", ["token", "lemma", "sense"])


@cache
def occurrence_ids():
    """For each token of the key."""
    sentences = {
        block.comment("sent_id"): read_sentence(block)
        for path in DEMO_CORPUS.glob("*.conllu")
        for block in read_blocks(read_lines(path))
    }
    by_token = {}
    for row in SENSES:
        sentence, index = locate(sentences, row["token"])
        word = sentence.tokens[index]
        by_token[row["token"]] = Occurrence(sentence.id, word.start, word.end).id
    return by_token


def occurrences_meaning(lemma, sense):
    rows = [row for row in SENSES if (row["lemma"], row["sense"]) == (lemma, sense)]
    return sorted(occurrence_ids()[row["token"]] for row in rows)
