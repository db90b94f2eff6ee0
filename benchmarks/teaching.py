"""Count the decisions by which a simulated editor brings 90% of a verb's lines to their sense.

    python benchmarks/teaching.py CONLLU KEY [--reading N]

The home and the key are as for placing.py. The editor answers from the key. Each turn, they read
the N least sure lines, and place the first that is wrongly guessed, or else confirm the first. That
and the redistribution that follows are one decision, since they are one keystroke.

It is compared with moving only wrong lines, one by one, which takes reading them all. Either way,
each of the key's senses starts as the induced sense that suits it best, if one is left for it.
"""

import argparse
import math
from collections import Counter
from pathlib import Path

from placing import AUTHOR, build_from_key, lemmas_of, read_senses
from scipy.optimize import linear_sum_assignment

from lexbuild import Lexicon
from lexbuild.model.changes import AddSense, Change, MoveOccurrences, Redistribute

GOAL = 0.9
ALL_LINES = 10**6


class SimulatedEditor:
    """Works on one verb. `gold` has the key's sense of each line."""

    def __init__(self, lexicon: Lexicon, lemma: str, gold: dict[str, str]) -> None:
        self.lexicon = lexicon
        self.lemma = lemma
        self.gold = gold
        self.senses = read_senses(lexicon, [lemma])
        self.sense_ids = pair_senses(gold, self.senses)
        """By the key's name for the sense."""
        self.decisions = 0

    def is_wrong(self, line: str) -> bool:
        return line not in self.senses or self.senses[line] != self.sense_ids.get(self.gold[line])

    def moves_needed(self) -> int:
        right = sum(not self.is_wrong(line) for line in self.gold)
        return max(0, math.ceil(GOAL * len(self.gold)) - right)

    def teach(self, reading: int) -> None:
        while self.moves_needed():
            line = self.choose_line(reading)
            outcome = self.lexicon.decide(
                self.placing(line), Redistribute(self.lemma), author=AUTHOR
            )
            for new_sense in outcome.new_senses:
                self.sense_ids[self.gold[line]] = new_sense
            self.senses = read_senses(self.lexicon, [self.lemma])
            self.decisions += 1

    def choose_line(self, reading: int) -> str:
        doubts = self.lexicon.verbs.doubts(self.lemma, ALL_LINES)
        labelled = [one.line.occurrence_id for one in doubts if one.line.occurrence_id in self.gold]
        read = labelled[:reading] or [line for line in self.gold if self.is_wrong(line)]
        return next(filter(self.is_wrong, read), read[0])

    def placing(self, line: str) -> Change:
        sense = self.sense_ids.get(self.gold[line])
        if sense is not None and sense in self.senses.values():
            return MoveOccurrences(sense, [line])
        return AddSense(self.lemma, occurrences=[line])

    def undo_all(self) -> None:
        for _ in range(self.decisions):
            self.lexicon.undo(author=AUTHOR)


def pair_senses(gold: dict[str, str], senses: dict[str, int]) -> dict[str, int]:
    """Pair the key's senses with the induced ones, so that as many lines as can be are right."""
    shared = Counter((name, senses.get(line)) for line, name in gold.items())
    names, ids = sorted(set(gold.values())), sorted(set(senses.values()))
    table = [[shared[name, sense] for sense in ids] for name in names]
    rows, columns = linear_sum_assignment(table, maximize=True)
    pairs = zip(rows, columns, strict=True)
    return {names[row]: ids[column] for row, column in pairs if table[row][column]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conllu", type=Path)
    parser.add_argument("key", type=Path)
    parser.add_argument("--reading", type=int, default=1)
    arguments = parser.parse_args()
    lexicon = Lexicon()
    key = build_from_key(lexicon, arguments.conllu, arguments.key)
    print("| Verb | Lines | Moves one by one | Decisions when teaching |")
    print("|---|---|---|---|")
    all_moves = all_decisions = 0
    for lemma in lemmas_of(key):
        gold = {row["token"]: row["sense"] for row in key if row["lemma"] == lemma}
        editor = SimulatedEditor(lexicon, lemma, gold)
        moves = editor.moves_needed()
        editor.teach(arguments.reading)
        editor.undo_all()
        print(f"| {lemma} | {len(gold)} | {moves} | {editor.decisions} |", flush=True)
        all_moves += moves
        all_decisions += editor.decisions
    print(f"| All | {len(key):,} | {all_moves} | {all_decisions} |")


if __name__ == "__main__":
    main()
