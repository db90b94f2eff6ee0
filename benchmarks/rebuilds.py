"""Time rebuilds of the lexicon in LEXBUILD_HOME, and the comparison of two builds.

    python benchmarks/rebuilds.py MORE_TEXT

Give a corpus file that is new to the lexicon, of about 1% of its size. Work on a copy of a built
home, with the embedded server: this adds the file, two decisions and five builds.
"""

import argparse
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil
from timing import hardware, measure

from lexbuild import Lexicon
from lexbuild.curation.changes import EditSense, SetSupersenses

# A word of this rank is common, and yet like many others.
_RANK = 200


def cpu_seconds(process: psutil.Process) -> float:
    """Those of a process and of all its children, living or not."""
    total = 0.0
    for member in (process, *process.children(recursive=True)):
        with suppress(psutil.Error):
            times = member.cpu_times()
            total += times.user + times.system + times.children_user + times.children_system
    return total


def server_of(lexicon: Lexicon) -> psutil.Process:
    lexicon.corpora()  # Which starts it.
    [pid_file] = lexicon.home.folder("database").glob("*/postmaster.pid")
    return psutil.Process(int(pid_file.read_text().split()[0]))


def step(title: str, lexicon: Lexicon, work: Callable[[], object], repeats: int = 1) -> None:
    own, server = psutil.Process(), server_of(lexicon)
    own_before, server_before = cpu_seconds(own), cpu_seconds(server)
    found = measure(work, repeats)
    in_lexbuild = (cpu_seconds(own) - own_before) / repeats
    in_server = (cpu_seconds(server) - server_before) / repeats
    print(f"| {title} | {found.seconds:.2f} | {in_lexbuild:.2f} | {in_server:.2f} |", flush=True)


def command(lexicon: Lexicon, *arguments: object) -> Callable[[], object]:
    words = [sys.executable, "-m", "lexbuild", *map(str, arguments)]
    environment = lexicon.home.environment
    return partial(subprocess.run, words, env=environment, check=True, capture_output=True)


def common_word(lexicon: Lexicon, pos: str) -> str:
    query = "SELECT lemma FROM entry WHERE pos = %s ORDER BY frequency DESC, lemma LIMIT %s"
    return str(lexicon.sql(query, [pos, _RANK])[-1]["lemma"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("more_text", type=Path)
    more_text = parser.parse_args().more_text
    lexicon = Lexicon(quiet=True)
    build = command(lexicon, "build")
    print(f"{hardware()}\n")
    print("| Step | Seconds | CPU seconds in lexbuild | In PostgreSQL |\n|---|---|---|---|")

    step("A full build, with its vectors cached", lexicon, command(lexicon, "build", "--full"))
    step("A rebuild with nothing new", lexicon, build)

    verb, noun = common_word(lexicon, "VERB"), common_word(lexicon, "NOUN")
    [sense] = lexicon.sql("SELECT sense_id FROM verb_sense WHERE lemma = %s AND rank = 1", [verb])
    lexicon.decide(EditSense(sense["sense_id"], gloss="A gloss."), author="benchmark")
    step(f"After a decision on *{verb}*", lexicon, build)
    lexicon.decide(SetSupersenses(noun, ["animal"]), author="benchmark")
    step(f"After a new supersense for *{noun}*", lexicon, build)

    step("Adding the text", lexicon, command(lexicon, "corpus", "add", more_text))
    step("After more text", lexicon, build)
    step("The differences that it makes, in Python", lexicon, lexicon.diff, repeats=5)


if __name__ == "__main__":
    main()
