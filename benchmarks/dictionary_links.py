"""Score the links to a dictionary, and how well a sense that it lacks is reported as missing.

    python benchmarks/dictionary_links.py CONLLU KEY DICTIONARY [--seeds N]

LEXBUILD_HOME must have the CoNLL-U file as a corpus, and be built. The key has the columns token,
lemma and sense. The dictionary is a TSV table, whose ids are written lemma%sense, as in WordNet.
"""

import argparse
import csv
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from lexbuild import Lexicon
from lexbuild.corpus.analysis import Analyser
from lexbuild.corpus.answer_keys import locate, read_key, read_named_sentences
from lexbuild.files import read_lines

NAME = "benchmark"


class LabelledLine(NamedTuple):
    outside_id: str
    sense_id: int | None


def tag_lines(lexicon: Lexicon, conllu: Path, key: Path) -> dict[str, list[LabelledLine]]:
    """By lemma, for the verbs of one word."""
    sentences = read_named_sentences(conllu, Analyser(lexicon.corpora()[0].language))
    labels = {tagged.sentence.id: tagged.labels for tagged in lexicon.tag_file(conllu)}
    lines = defaultdict(list)
    for row in read_key(key, ["token", "lemma", "sense"]):
        if "_" not in row["lemma"]:
            sentence, index = locate(sentences, row["token"])
            sense = labels[sentence.id].get(index, {}).get("Sense")
            outside_id = f"{row['lemma']}%{row['sense']}"
            lines[row["lemma"]].append(LabelledLine(outside_id, int(sense) if sense else None))
    return lines


def add_dictionary(lexicon: Lexicon, rows: list[dict[str, str]]) -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "dictionary.tsv"
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), delimiter="\t")
            writer.writeheader()
            writer.writerows(rows)
        lexicon.dictionaries.add(path, NAME, replace=True)


def accuracy(lexicon: Lexicon, lines: dict[str, list[LabelledLine]]) -> float:
    """Averaged over verbs. A line whose sense has no link is wrong."""
    query = "SELECT sense_id, outside_id FROM sense_link WHERE dictionary = %s AND rank = 1"
    links = {row["sense_id"]: row["outside_id"] for row in lexicon.sql(query, [NAME])}
    return mean(
        mean(links.get(line.sense_id) == line.outside_id for line in own) for own in lines.values()
    )


def shares_reported(
    lexicon: Lexicon, lines: dict[str, list[LabelledLine]], removed: set[str]
) -> tuple[float, float]:
    """Of the lines of the removed senses, and then of all the others."""
    senses = {gap.sense_id for gap in lexicon.dictionaries.compare(NAME, "missing sense")}
    verbs = {gap.lemma for gap in lexicon.dictionaries.compare(NAME, "missing verb")}
    by_removal = defaultdict(list)
    for lemma, own in lines.items():
        for line in own:
            is_reported = lemma in verbs or line.sense_id in senses
            by_removal[line.outside_id in removed].append(is_reported)
    return mean(by_removal[True]), mean(by_removal[False])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conllu", type=Path)
    parser.add_argument("key", type=Path)
    parser.add_argument("dictionary", type=Path)
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    lexicon = Lexicon()
    lines = tag_lines(lexicon, arguments.conllu, arguments.key)
    table = csv.DictReader(read_lines(arguments.dictionary), delimiter="\t")
    rows = [row for row in table if row["lemma"] in lines]

    add_dictionary(lexicon, rows)
    print(f"Lines whose sense is rightly linked: {accuracy(lexicon, lines):.1%}\n", flush=True)
    print("| Seed | Removed senses' lines reported | Other lines reported |\n|---|---|---|")
    for seed in range(arguments.seeds):
        random = Random(seed)
        attested = [sorted({line.outside_id for line in own}) for own in lines.values()]
        removed = {random.choice(outside_ids) for outside_ids in attested}
        add_dictionary(lexicon, [row for row in rows if row["id"] not in removed])
        of_removed, of_others = shares_reported(lexicon, lines, removed)
        print(f"| {seed} | {of_removed:.1%} | {of_others:.1%} |", flush=True)
    lexicon.dictionaries.remove(NAME)


if __name__ == "__main__":
    main()
