"""Place three occurrences of each labelled sense, redistribute, and score the other occurrences.

    python benchmarks/placing.py CONLLU KEY [--seeds N]

LEXBUILD_HOME must have the CoNLL-U file as a corpus. The key has the columns token, lemma and
sense. The placings are undone at the end, and stay in the history under the author `benchmark`.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from lexbuild import Lexicon
from lexbuild.corpus.analysis import Analyser
from lexbuild.corpus.answer_keys import locate, read_key, read_named_sentences
from lexbuild.evaluation.senses import score_senses
from lexbuild.model.changes import (
    AddSense,
    Change,
    MoveOccurrences,
    Redistribute,
    occurrences_named,
)
from lexbuild.model.sentence import Occurrence

AUTHOR = "benchmark"
PLACED = 3

Key = list[dict[str, str]]


def read_senses(lexicon: Lexicon, lemmas: list[str]) -> dict[str, int]:
    query = """SELECT occurrence_id, sense_id FROM concordance
               WHERE lemma = ANY(%s) AND sense_id IS NOT NULL"""
    return {row["occurrence_id"]: row["sense_id"] for row in lexicon.sql(query, [lemmas])}


def placings(key: Key, induced: dict[str, int], random: Random) -> Iterator[Change]:
    """As an editor would: into the sense that they are mostly in, or a new one if that is taken."""
    labelled: dict[tuple[str, str], list[str]] = {}
    for row in key:
        if row["token"] in induced:
            labelled.setdefault((row["lemma"], row["sense"]), []).append(row["token"])
    taken = set()
    for (lemma, _), words in sorted(labelled.items(), key=lambda item: -len(item[1])):
        chosen = random.sample(words, min(PLACED, len(words)))
        [(sense, _)] = Counter(induced[word] for word in chosen).most_common(1)
        yield (
            AddSense(lemma, occurrences=chosen)
            if sense in taken
            else MoveOccurrences(sense, chosen)
        )
        taken.add(sense)


def build_from_key(lexicon: Lexicon, conllu: Path, key_file: Path) -> Key:
    """Build the key's verbs, and return the key with occurrence ids for its tokens."""
    sentences = read_named_sentences(conllu, Analyser(lexicon.corpora()[0].language))
    key = read_key(key_file, ["token", "lemma", "sense"])
    for row in key:
        sentence, index = locate(sentences, row["token"])
        token = sentence.tokens[index]
        row["token"] = Occurrence(sentence.id, token.start, token.end).id
    lexicon.build(headwords=lemmas_of(key), headwords_only=True)
    return key


def lemmas_of(key: Key) -> list[str]:
    return sorted({row["lemma"] for row in key})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conllu", type=Path)
    parser.add_argument("key", type=Path)
    parser.add_argument("--seeds", type=int, default=4)
    arguments = parser.parse_args()
    lexicon = Lexicon()
    key = build_from_key(lexicon, arguments.conllu, arguments.key)
    lemmas = lemmas_of(key)
    induced = read_senses(lexicon, lemmas)
    print("| Seed | Placed | Scored | ARI before | ARI after | B³ after |")
    print("|---|---|---|---|---|---|")
    for seed in range(arguments.seeds):
        changes = list(placings(key, induced, Random(seed)))
        placed = {word for change in changes for word in occurrences_named(change)}
        others = [row for row in key if row["token"] not in placed]
        lexicon.decide(*changes, *map(Redistribute, lemmas), author=AUTHOR)
        before = score_senses(others, induced)
        after = score_senses(others, read_senses(lexicon, lemmas))
        lexicon.undo(author=AUTHOR)
        scores = f"{before.ari:.1f} | {after.ari:.1f} | {after.bcubed:.1f}"
        print(f"| {seed} | {len(placed):,} | {len(others):,} | {scores} |", flush=True)


if __name__ == "__main__":
    main()
