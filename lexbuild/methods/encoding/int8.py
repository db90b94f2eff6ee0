"""A network's products in 8-bit integers, for x86 CPUs.

Each row gets a scale of its own, so a word's vector does not depend on the rest of its batch.
Fixed scales are a third faster, but XLM-R's few very large values make them four times less exact.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from lexbuild.methods.encoding.networks import (
    Linear,
    Linears,
    PackedNetwork,
    Weights,
    exact_linears,
)
from lexbuild.methods.encoding.pieces import Splitter

# Without VNNI, oneDNN adds pairs of products in 16 bits: 2 * 255 * 64 just fits.
_WEIGHT_RANGE = 64
_INPUT_RANGE = 127
_INPUT_ZERO = 128

# Any ordinary text would do. Changing it changes the vectors that users have cached.
CALIBRATION = (
    "Après trois heures de débat, le conseil municipal a voté hier un budget de "
    "12 millions d'euros.",
    "– Tu crois qu'elle reviendra ? demanda-t-il en refermant doucement la porte du jardin.",
    "Cette espèce, décrite en 1854 par un naturaliste suédois, se nourrit surtout d'insectes.",
    "Nous devons garantir aux travailleurs (et à leurs familles) les droits "
    "qui leur sont reconnus.",
    "Je ne sais pas pourquoi il s'est mis à pleurer quand on lui a rendu ses lettres !",
    "The company said on Monday that it would close two plants and move production to Ohio.",
    "She had never seen the river so high, and the children were told to stay indoors.",
    "Los vecinos pidieron que se arreglara el puente antes del invierno.",
)


class MeasuredLinear:
    """Computes as the exact product does, and keeps its input to make an int8 one from."""

    def __init__(self, exact: Linear) -> None:
        self.exact = exact

    def __call__(self, rows: Tensor) -> Tensor:
        self.input = rows
        return self.exact(rows)


def measure_linears(
    weights: Weights, config: Any, depth: int, splitter: Splitter
) -> list[dict[str, MeasuredLinear]]:
    """Each layer's products, after they have read some typical text."""
    layers = [
        {name: MeasuredLinear(linear) for name, linear in layer.items()}
        for layer in exact_linears(weights, depth)
    ]
    first_letter = [(0, 1)]
    typical = [splitter.windows([text], [first_letter]).pieces for text in CALIBRATION]
    pieces = torch.from_numpy(np.concatenate(typical))
    network = PackedNetwork(weights, config, layers)
    list(network.states(pieces, list(map(len, typical)), wanted=torch.arange(len(pieces))))
    return layers


def prepare_linears(measured: list[dict[str, MeasuredLinear]]) -> dict[str, Tensor]:
    """The tensors that `int8_linears` reads, which can be kept in a file."""
    prepared = {}
    for number, layer in enumerate(measured):
        for name, linear in layer.items():
            centre, scale = _centre_and_scale(linear.input)
            integers, weight_scale = _integers_and_scale(linear.exact.weight * scale)
            prefix = f"int8.{number}.{name}"
            prepared[f"{prefix}.input_scale"] = 1 / scale
            prepared[f"{prefix}.input_shift"] = -centre / scale
            prepared[f"{prefix}.bias"] = linear.exact.bias + linear.exact.weight @ centre
            prepared[f"{prefix}.integers"] = integers
            prepared[f"{prefix}.weight_scale"] = weight_scale
    return prepared


def int8_linears(prepared: Weights, depth: int) -> list[Linears]:
    return [
        {
            name: _Int8Linear(prepared, f"int8.{number}.{name}", gelu=name == "expand")
            for name in ("project", "merge", "expand", "contract")
        }
        for number in range(depth)
    ]


class _Int8Linear:
    def __init__(self, prepared: Weights, prefix: str, gelu: bool) -> None:
        self.input_scale = prepared[f"{prefix}.input_scale"]
        self.input_shift = prepared[f"{prefix}.input_shift"]
        self.bias = prepared[f"{prefix}.bias"]
        self.weight = torch.ops.onednn.qlinear_prepack(prepared[f"{prefix}.integers"], None)
        self.weight_scale = prepared[f"{prefix}.weight_scale"]
        self.weight_zero = torch.zeros(len(self.bias), dtype=torch.long)
        self.gelu = gelu

    def __call__(self, rows: Tensor) -> Tensor:
        rows = torch.addcmul(self.input_shift, rows, self.input_scale)
        largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
        step = largest.clamp_min_(1e-12) / _INPUT_RANGE
        # Bytes are rounded down, so adding a half first rounds to the nearest.
        integers = _as_bytes(rows.mul_(1 / step).add_(_INPUT_ZERO + 0.5))
        # oneDNN takes one scale for all the rows, so theirs and the bias are applied afterwards.
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            qx=integers,
            x_scale=1.0,
            x_zero_point=_INPUT_ZERO,
            qw=self.weight,
            w_scale=self.weight_scale,
            w_zero_point=self.weight_zero,
            bias=None,
            output_scale=1.0,
            output_zero_point=0,
            output_dtype=torch.float32,
            post_op_name="none",
            post_op_args=[],
            post_op_algorithm="",
        )
        torch.addcmul(self.bias, product, step, out=product)
        return functional.gelu(product) if self.gelu else product


def _centre_and_scale(typical_input: Tensor) -> tuple[Tensor, Tensor]:
    """What to take from each channel, and what to divide it by.

    A few channels of a transformer are a hundred times larger than the others. Centring them, and
    moving half of their scale into the weights, leaves bits for the rest.
    """
    centre = typical_input.mean(0)
    spread = (typical_input - centre).abs().amax(0)
    return centre, (spread.clamp_min(spread.median()) / spread.median()).sqrt()


def _integers_and_scale(weight: Tensor) -> tuple[Tensor, Tensor]:
    scale = weight.abs().amax(1).clamp_min(1e-12) / _WEIGHT_RANGE
    return (weight / scale[:, None]).round_().to(torch.int8), scale


def _as_bytes(rows: Tensor) -> Tensor:
    """Rounded down. NumPy does this five times as fast as torch."""
    return torch.from_numpy(rows.numpy().astype(np.uint8))
