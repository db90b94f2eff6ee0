"""Time encoding on a GPU with each of torch's back ends for attention.

    python benchmarks/attention.py TEXT_FILE

TEXT_FILE has a sentence a line. The model has BERT base's shape and random weights.
The first pass meets each shape of batch for the first time, as a build does; the second does not.
"""

import argparse
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from encoding import long_words, random_encoder
from timing import hardware, measure
from torch.nn.attention import SDPBackend, sdpa_kernel

from lexbuild.methods.encoding.devices import attention_for_varying_shapes
from lexbuild.methods.encoding.encoder import Encoder

# torch's own choice comes before any other that could leave cuDNN's plans in its cache.
CHOICES = {
    "lexbuild's choice": attention_for_varying_shapes,
    "torch's own choice": lambda _: nullcontext(),
    "flash": lambda _: sdpa_kernel(SDPBackend.FLASH_ATTENTION),
    "memory-efficient": lambda _: sdpa_kernel(SDPBackend.EFFICIENT_ATTENTION),
    "plain": lambda _: sdpa_kernel(SDPBackend.MATH),
}


def time_attention(encoder: Encoder, texts: list[str]) -> None:
    targets = [long_words(text) for text in texts]
    encoder.encode(texts[:100], targets[:100])
    print(
        f"{hardware()}\n\n| {len(texts):,} sentences | First pass, s | Second, s |\n|---|---|---|"
    )
    for name, choice in CHOICES.items():
        with patch("lexbuild.methods.encoding.encoder.attention_for_varying_shapes", choice):
            first = measure(partial(encoder.encode, texts, targets))
            second = measure(partial(encoder.encode, texts, targets))
        print(f"| {name} | {first.seconds:.2f} | {second.seconds:.2f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    lines = parser.parse_args().text.read_text("utf-8").splitlines()
    with TemporaryDirectory() as folder:
        time_attention(Encoder(random_encoder(lines, Path(folder))), lines)
