"""Time lexbuild beside its peers, on the same input, on an idle machine.

    python benchmarks/peers.py TEXT_FILE

Give French text of a few thousand sentences or more. Nothing in LEXBUILD_HOME is touched.
"""

import os
import platform
import subprocess
import sys
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import conllu
import spacy
import torch
from transformers import AutoModel, AutoTokenizer

from lexbuild import Lexicon
from lexbuild.corpus.conllu import to_block
from lexbuild.corpus.parser import load_parser
from lexbuild.corpus.parser_models import find_parser
from lexbuild.corpus.text import read_sentences
from lexbuild.encoding.encoder import Encoder
from lexbuild.encoding.vectors import targets_of
from lexbuild.files import read_lines
from lexbuild.languages import load_language
from lexbuild.parallel import batched
from lexbuild.sentence import Sentence
from lexbuild.settings import DEFAULT_ENCODER

FRENCH = load_language("fr")
PARSED_SENTENCES = 8000
ENCODED_SENTENCES = 300


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    best = float("inf")
    for _ in range(repeats):
        started = perf_counter()
        work()
        best = min(best, perf_counter() - started)
    return best


def report(work: str, ours: float, peer: str, theirs: float) -> None:
    print(f"{work}: {ours:.2f} s; {peer}: {theirs:.2f} s; {theirs / ours:.2f}x", flush=True)


def time_encoding(sentences: list[Sentence]) -> None:
    texts, targets = [s.text for s in sentences], list(map(targets_of, sentences))
    encoder = Encoder(DEFAULT_ENCODER)
    encoder.encode(texts[:8], targets[:8])
    tokenizer = AutoTokenizer.from_pretrained(DEFAULT_ENCODER)
    on_gpu = encoder.device.type == "cuda"

    def peer(dtype: torch.dtype) -> float:
        model = AutoModel.from_pretrained(DEFAULT_ENCODER, dtype=dtype).to(encoder.device)

        @torch.inference_mode()
        def run(texts: list[str]) -> None:
            for batch in batched(sorted(texts, key=len), 512 if on_gpu else 16):
                pieces = tokenizer(batch, padding=True, truncation=True, return_tensors="pt")
                model(**pieces.to(encoder.device)).last_hidden_state.cpu()

        run(texts[:8])
        return seconds(lambda: run(texts))

    has_bf16 = on_gpu or torch.cpu._is_avx512_bf16_supported()
    theirs = min(map(peer, [torch.float32, *[torch.bfloat16] * has_bf16]))
    ours = seconds(lambda: encoder.encode(texts, targets))
    report(f"Encoding {len(texts)} sentences in {encoder.precision}", ours, "transformers", theirs)


def time_loading(lexicon: Lexicon, folder: Path, texts: list[str]) -> list[Sentence]:
    model = find_parser(FRENCH.parser)
    (folder / "raw.txt").write_text("\n".join(texts))

    def pipe() -> None:
        nlp = spacy.load(model, exclude=["ner"])
        sum(1 for _ in nlp.pipe(texts, n_process=os.cpu_count(), batch_size=256))

    ours = seconds(lambda: lexicon.add_corpus(folder / "raw.txt"))
    report(f"Loading {len(texts):,} sentences of text", ours, "nlp.pipe", seconds(pipe))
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

    ours = seconds(lambda: lexicon.add_corpus(folder / "parsed.conllu"))
    report(f"Loading {25 * len(sentences):,} sentences of CoNLL-U", ours, "conllu", seconds(read))
    return sentences


def time_commands(lexicon: Lexicon) -> None:
    environment = os.environ | {
        "LEXBUILD_HOME": str(lexicon.home.path),
        "LEXBUILD_DATABASE_URL": "",
    }

    def process(*arguments: str) -> float:
        options = {"env": environment, "capture_output": True, "check": True}
        return seconds(lambda: subprocess.run([sys.executable, *arguments], **options), 5)

    lexicon.build(headwords=["faire"], headword_sample=50)
    floor = process("-c", "import sqlalchemy, psycopg, typer")
    for command in (("show", "faire"), ("sql", "SELECT * FROM verb_frame")):
        report(command[0], process("-m", "lexbuild", *command), "the imports alone", floor)


def main(path: Path) -> None:
    print(
        f"{platform.platform()}, {os.cpu_count()} cores, {torch.backends.cpu.get_cpu_capability()}"
    )
    found = islice(read_sentences(read_lines(path), FRENCH.abbreviations), PARSED_SENTENCES)
    texts = list(dict.fromkeys(text for _, text in found))
    with TemporaryDirectory() as folder:
        lexicon = Lexicon(Path(folder) / "home")
        try:
            lexicon.corpora()
            sentences = time_loading(lexicon, Path(folder), texts)
            time_encoding(sentences[:ENCODED_SENTENCES])
            time_commands(lexicon)
        finally:
            lexicon.stop()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
