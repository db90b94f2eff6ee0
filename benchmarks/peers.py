"""Time lexbuild beside its peers, on the same input, on an idle machine.

    python benchmarks/peers.py TEXT_FILE

Give French text of a few thousand sentences or more. Nothing in LEXBUILD_HOME is touched.
"""

import os
import subprocess
import sys
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import conllu
import numpy as np
import spacy
from clustering import time_clustering
from encoding import papers_procedure, time_encoding
from timing import Measure, compare, measure, start_table

from lexbuild import Lexicon
from lexbuild.corpus.conllu import to_block
from lexbuild.corpus.parser import load_parser
from lexbuild.corpus.parser_models import find_parser
from lexbuild.corpus.passages import ReadingOptions
from lexbuild.corpus.sources import read_passages
from lexbuild.languages import load_language
from lexbuild.methods.encoding.encoder import Encoder
from lexbuild.methods.senses.constants import shipped_constants
from lexbuild.methods.senses.contexts import Contexts
from lexbuild.methods.senses.induction import induce
from lexbuild.methods.senses.space import standardised_space
from lexbuild.model.analysis import Analysis
from lexbuild.model.sentence import Sentence
from lexbuild.model.vectors import targets_of
from lexbuild.settings import XLMR_ENCODER, Settings

FRENCH = load_language("fr")
PARSED_SENTENCES = 8000
ENCODED_SENTENCES = 300
SENTENCES_FOR_THE_PAPER = 100


def time_senses(sentences: list[Sentence], kinds: tuple[str, ...]) -> None:
    """All occurrences are clustered as if they were one verb's."""
    texts = [sentence.text for sentence in sentences]
    targets = [[word for word in targets_of(s) if word.pos in kinds] for s in sentences]
    count = sum(len(words) for words in targets)
    encoder = Encoder(XLMR_ENCODER)

    def run() -> None:
        vectors = encoder.encode(texts, targets).astype(np.float32)
        contexts = Contexts.of(
            vectors,
            analyses=[Analysis()] * count,
            homographs=[""] * count,
            space=standardised_space([vectors]),
            constants=shipped_constants(),
            commonness=0.001,
        )
        induce(contexts, count, Settings())

    work = f"Vectors and senses for {count} {' and '.join(kinds).lower()} occurrences"
    theirs = papers_procedure(XLMR_ENCODER, texts, targets)
    compare(work, measure(run, 2), "the paper's procedure", theirs)


def time_loading(lexicon: Lexicon, folder: Path, texts: list[str]) -> list[Sentence]:
    model = find_parser(FRENCH.parser)
    (folder / "raw.txt").write_text("\n".join(texts))

    def pipe() -> None:
        nlp = spacy.load(model, exclude=["ner"])
        sum(1 for _ in nlp.pipe(texts, n_process=os.cpu_count(), batch_size=256))

    ours = measure(lambda: lexicon.add_corpus(folder / "raw.txt"))
    compare(f"Loading {len(texts):,} sentences of text", ours, "nlp.pipe", measure(pipe))
    lexicon.remove_corpus("raw")

    sentences = load_parser(model, "fr").parse([Sentence(text, []) for text in texts[:2000]])
    with (folder / "parsed.conllu").open("w") as file:
        # A numbered first word makes each copy a new sentence.
        for copy in range(25):
            for text, tokens in sentences:
                numbered = [tokens[0]._replace(form=f"{copy}{tokens[0].form}"), *tokens[1:]]
                block = to_block(Sentence(text, numbered), "s")
                lines = [block.lines[0], f"# text = {copy}{text}", *block.lines[2:]]
                file.write("\n".join(lines) + "\n\n")

    def read() -> None:
        with (folder / "parsed.conllu").open() as file:
            sum(1 for _ in conllu.parse_incr(file))

    ours = measure(lambda: lexicon.add_corpus(folder / "parsed.conllu"))
    compare(f"Loading {25 * len(sentences):,} sentences of CoNLL-U", ours, "conllu", measure(read))
    return sentences


def time_commands(lexicon: Lexicon) -> None:
    def process(*arguments: str) -> Measure:
        options = {"env": lexicon.home.environment, "capture_output": True, "check": True}
        return measure(partial(subprocess.run, [sys.executable, *arguments], **options), 7)

    lexicon.build(headwords=["faire"], headwords_only=True, headword_sample=50)
    floor = process("-c", "import sqlalchemy, psycopg, typer")
    for command in (("show", "faire"), ("sql", "SELECT * FROM verb_frame")):
        compare(command[0], process("-m", "lexbuild", *command), "the imports alone", floor)


def main(path: Path) -> None:
    start_table()
    found = islice(read_passages(path, ReadingOptions(FRENCH)), PARSED_SENTENCES)
    texts = list(dict.fromkeys(passage.content for passage in found))
    with TemporaryDirectory() as folder:
        lexicon = Lexicon(Path(folder) / "home")
        try:
            lexicon.corpora()
            sentences = time_loading(lexicon, Path(folder), texts)
            time_commands(lexicon)
        finally:
            lexicon.stop()
    time_encoding(XLMR_ENCODER, [sentence.text for sentence in sentences[:ENCODED_SENTENCES]])
    for kinds in (("VERB",), ("VERB", "NOUN")):
        time_senses(sentences[:SENTENCES_FOR_THE_PAPER], kinds)
    time_clustering(20_000)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
