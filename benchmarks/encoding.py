"""Time the encoder beside transformers, on a GPU if there is one.

    python benchmarks/encoding.py [--random] [--sentences N] [TEXT_FILE]

TEXT_FILE has a sentence a line; the default is the demo's. With --random the model has BERT
base's shape and random weights: nothing is downloaded, and it needs only torch, transformers,
scikit-learn, platformdirs and psutil.
"""

import argparse
import re
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
import transformers
from sklearn.cluster import AgglomerativeClustering
from timing import Measure, compare, measure, start_table
from transformers import AutoModel, AutoTokenizer

import lexbuild
from lexbuild.methods.encoding.encoder import Encoder
from lexbuild.methods.encoding.tuned import shipped_tuning
from lexbuild.methods.senses.space import unit
from lexbuild.model.vectors import Target
from lexbuild.settings import TUNED_ENCODER

ON_GPU = torch.cuda.is_available()
DEVICE = "cuda" if ON_GPU else "cpu"
PEER_BATCH = 1024 if ON_GPU else 16


def random_encoder(texts: list[str], folder: Path) -> str:
    blank = transformers.BertTokenizer()
    tokenizer = blank.train_new_from_iterator(texts, 8000, show_progress=False)
    config = transformers.BertConfig(vocab_size=len(tokenizer))
    transformers.BertModel(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def long_words(text: str) -> list[Target]:
    """They are about as many as a sentence's verbs and nouns."""
    return [Target(*word.span(), "VERB") for word in re.finditer(r"\w{6,}|^\w+", text)]


def time_encoding(name: str, texts: list[str]) -> None:
    targets, encoder = list(map(long_words, texts)), Encoder(name)
    encoder.encode(texts[:PEER_BATCH], targets[:PEER_BATCH])
    ours = measure(partial(encoder.encode, texts, targets), 2)
    exact = Encoder(name, "fp32", "cpu").encode(texts[:50], targets[:50]).astype(np.float32)
    centred = [unit(vectors - exact.mean(0)) for vectors in (exact, ours.result[: len(exact)])]
    agreement = f"(cosine with fp32 on the CPU: {np.prod(centred, 0).sum(1).mean():.3f})"
    has_bf16 = ON_GPU or torch.cpu._is_avx512_bf16_supported()
    dtypes = [torch.float32] * (not ON_GPU) + [torch.bfloat16] * has_bf16
    theirs = min((_sorted_batches(name, texts, dtype) for dtype in dtypes), key=lambda m: m.seconds)
    work = f"Encoding {len(texts):,} sentences in {encoder.precision}"
    compare(work, ours, "transformers, length-sorted", theirs, agreement)


def _for_transformers(name: str) -> str:
    """The tuned encoder costs as much as the model that it is made from."""
    return shipped_tuning().base_model if name == TUNED_ENCODER else name


def _sorted_batches(name: str, texts: list[str], dtype: torch.dtype) -> Measure:
    tokenizer = AutoTokenizer.from_pretrained(_for_transformers(name))
    model = AutoModel.from_pretrained(_for_transformers(name), dtype=dtype).to(DEVICE)

    @torch.inference_mode()
    def run(texts: list[str]) -> None:
        ordered = sorted(texts, key=len)
        for first in range(0, len(texts), PEER_BATCH):
            batch = ordered[first : first + PEER_BATCH]
            pieces = tokenizer(batch, padding=True, truncation=True, return_tensors="pt")
            model(**pieces.to(DEVICE)).last_hidden_state.mean(1).cpu()

    run(texts[:PEER_BATCH])
    # On a GPU, its first pass also pays for the plans that cuDNN makes for each shape.
    return measure(partial(run, texts), repeats=2 if ON_GPU else 1)


def papers_procedure(name: str, texts: list[str], targets: list[list[Target]]) -> Measure:
    """One pass in full precision for each occurrence, then Ward."""
    tokenizer = AutoTokenizer.from_pretrained(_for_transformers(name))
    model = AutoModel.from_pretrained(_for_transformers(name)).to(DEVICE)

    @torch.inference_mode()
    def run() -> None:
        vectors = []
        for text, words in zip(texts, targets, strict=True):
            for start, end, _ in words:
                pieces = tokenizer(text, truncation=True, return_tensors="pt")
                states = model(**pieces.to(DEVICE), output_hidden_states=True).hidden_states
                own = slice(pieces.char_to_token(start), (pieces.char_to_token(end - 1) or 0) + 1)
                vectors.append(torch.cat(states)[:, own].mean((0, 1)).cpu().numpy())
        AgglomerativeClustering(None, distance_threshold=30).fit(np.nan_to_num(vectors))

    return measure(run)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, nargs="?")
    parser.add_argument("--random", action="store_true")
    parser.add_argument("--sentences", type=int, default=200_000 if ON_GPU else 300)
    arguments = parser.parse_args()
    demo = sorted(Path(lexbuild.__file__).with_name("demo").glob("*.conllu"))
    lines = re.findall(r"# text = (.*)", "".join(file.read_text("utf-8") for file in demo))
    if arguments.text:
        lines = [line for line in arguments.text.read_text("utf-8").splitlines() if line]
    start_table()
    with TemporaryDirectory() as folder:
        model = random_encoder(lines, Path(folder)) if arguments.random else TUNED_ENCODER
        time_encoding(model, list(islice(cycle(lines), arguments.sentences)))
