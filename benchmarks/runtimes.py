"""Compare the default encoder's CPU time with that of ONNX Runtime and OpenVINO, on one thread.

    pip install onnx onnxruntime openvino nncf
    python benchmarks/runtimes.py TEXT_FILE

TEXT_FILE has a sentence a line. The peers run the same model whole, in int8, on sentences sorted
by length, and each is given its best size of batch. Tokenising counts for all.
"""

import os

# These are read at import. The last two keep the peers from reporting their use to their makers.
os.environ.update(OMP_NUM_THREADS="1", RAYON_NUM_THREADS="1")
os.environ.update(ORT_DISABLE_TELEMETRY="1", NNCF_CI="1")

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
import torch
from encoding import long_words
from timing import hardware
from transformers import AutoModel, AutoTokenizer

from lexbuild.methods.encoding.encoder import Encoder
from lexbuild.methods.encoding.tuned import shipped_tuning
from lexbuild.settings import TUNED_ENCODER

sys.modules["openvino_telemetry"] = None  # OpenVINO then does without it.

Batch = dict[str, np.ndarray]
BASE_MODEL = shipped_tuning().base_model
BATCH_SIZES = (4, 8, 16)


class LastStates(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.model = AutoModel.from_pretrained(BASE_MODEL, attn_implementation="eager")

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        return self.model(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state


def sorted_batches(tokenizer: Callable, texts: list[str], size: int) -> Iterator[Batch]:
    ordered = sorted(texts, key=len)
    for first in range(0, len(ordered), size):
        some = ordered[first : first + size]
        pieces = tokenizer(some, padding=True, truncation=True, max_length=256, return_tensors="np")
        yield {name: pieces[name] for name in ("input_ids", "attention_mask")}


def export(example: Batch, file: Path) -> None:
    torch.onnx.export(
        LastStates().eval(),
        tuple(map(torch.from_numpy, example.values())),
        file,
        input_names=list(example),
        output_names=["states"],
        dynamic_axes={name: {0: "text", 1: "piece"} for name in [*example, "states"]},
        opset_version=17,
        dynamo=False,
    )


def onnx_runtime(exported: Path) -> Callable[[Batch], object]:
    import onnx
    from onnxruntime import InferenceSession, SessionOptions
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model

    fused_file, int8_file = exported.with_stem("fused"), exported.with_stem("int8")
    fused = optimize_model(str(exported), "bert", num_heads=12, hidden_size=384, opt_level=0)
    fused.model.opset_import.append(onnx.helper.make_opsetid("com.microsoft", 1))
    fused.save_model_to_file(str(fused_file))
    floats = {"DefaultTensorType": onnx.TensorProto.FLOAT}
    quantize_dynamic(fused_file, int8_file, extra_options=floats)
    options = SessionOptions()
    options.intra_op_num_threads = 1
    return partial(InferenceSession(int8_file, options).run, None)


def openvino(exported: Path, examples: list[Batch]) -> Callable[[Batch], object]:
    import nncf
    from openvino import Core

    core = Core()
    int8 = nncf.quantize(
        core.read_model(exported),
        nncf.Dataset(examples),
        model_type=nncf.ModelType.TRANSFORMER,
        advanced_parameters=nncf.AdvancedQuantizationParameters(disable_bias_correction=True),
    )
    # Left to choose, it computes the rest in bfloat16, which is slower.
    options = {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": "f32"}
    return core.compile_model(int8, "CPU", options | {"ENABLE_CPU_PINNING": False})


def cpu_seconds(work: Callable[[], object]) -> float:
    started = process_time()
    work()
    return process_time() - started


def main(texts: list[str], folder: Path) -> None:
    tokenizer = AutoTokenizer.from_pretrained(BASE_MODEL)
    examples = list(sorted_batches(tokenizer, texts[:16], size=4))
    exported = folder / "exported.onnx"
    export(examples[0], exported)
    peers = {"ONNX Runtime": onnx_runtime(exported), "OpenVINO": openvino(exported, examples)}
    encoder, targets = Encoder(TUNED_ENCODER, device="cpu"), list(map(long_words, texts))
    encoder.encode(texts[:100], targets[:100])

    def run_peer(name: str, size: int) -> None:
        for batch in sorted_batches(tokenizer, texts, size):
            peers[name](batch)

    # They take turns, so that all meet the same conditions.
    seconds = {name: [] for name in ["lexbuild", *peers]}
    for size in BATCH_SIZES:
        seconds["lexbuild"].append(cpu_seconds(partial(encoder.encode, texts, targets)))
        for name in peers:
            seconds[name].append(cpu_seconds(partial(run_peer, name, size)))
    print(f"{hardware()}\n\n| {len(texts):,} sentences | CPU ms a sentence |\n|---|---|")
    for name, tries in seconds.items():
        print(f"| {name} | {1000 * min(tries) / len(texts):.2f} |")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]).read_text("utf-8").splitlines(), Path(scratch))
