"""Score a built lexicon's frames and entries against Dicovalence.

    python benchmarks/frames.py [--shared FOLDER] [--only-built]

LEXBUILD_HOME must have a build of the reference corpus, without Dicovalence's examples. The shared
folder has the program `score` and the keys. With --only-built, the verbs that the lexicon lacks are
left out of the keys, as suits a build of a few headwords.
"""

import argparse
import csv
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from lexbuild import Lexicon


def write_table(path: Path, rows: Sequence[Mapping[str, object]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter="\t")
        writer.writeheader()
        writer.writerows(rows)
    return path


def read_key(path: Path, verbs: set[str] | None) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return [row for row in rows if verbs is None or row["lemma"] in verbs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--only-built", action="store_true")
    options = parser.parse_args()
    gold = options.shared / "data" / "gold"
    lexicon = Lexicon()
    verb_frames = lexicon.sql("SELECT lemma, frame FROM verb_frame")
    sense_frames = lexicon.sql("SELECT sense_id, frame FROM sense_frame")
    verbs = {row["lemma"] for row in verb_frames} if options.only_built else None
    frames_key = read_key(gold / "dicovalence-dev.key.tsv", verbs)
    examples_key = read_key(gold / "dicovalence-examples-dev.key.tsv", verbs)

    with TemporaryDirectory() as name:
        folder = Path(name)
        sentences = dict.fromkeys(row["sentence"] for row in examples_key)
        examples, tagged = folder / "examples.txt", folder / "tagged.conllu"
        examples.write_text("\n".join(sentences) + "\n", encoding="utf-8")
        tagged.write_text("".join(one.conllu for one in lexicon.tag_file(examples)), "utf-8")
        tasks = {
            "frames": [
                write_table(folder / "frames.key.tsv", frames_key),
                write_table(folder / "verb_frames.tsv", verb_frames),
            ],
            "entries": [
                write_table(folder / "examples.key.tsv", examples_key),
                tagged,
                write_table(folder / "sense_frames.tsv", sense_frames),
            ],
        }
        for task, files in tasks.items():
            subprocess.run([sys.executable, options.shared / "score", task, *files], check=True)


if __name__ == "__main__":
    main()
