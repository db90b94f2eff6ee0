"""A network's products in 8-bit integers, for x86 CPUs.

No scale is taken from a whole batch, so a word's vector does not depend on the rest of its batch.
For an encoder that we know nothing of, each row gets a scale of its own. The tuned encoder is known
to do as well with fixed scales, which take far fewer passes over the rows.
"""

from typing import Any, NamedTuple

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
_LARGEST_BYTE = 255

# A fixed scale leaves this much room for inputs that are larger than the typical ones.
_HEADROOM = 1.3
_LEAST_GELU = -0.17
# The few outputs of GELU above this are clipped, or they would leave no bits for the others.
_LARGEST_GELU = 12.0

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


def row_scaled_linears(measured: list[dict[str, MeasuredLinear]]) -> list[Linears]:
    return [{name: _RowScaledLinear(one) for name, one in layer.items()} for layer in measured]


def prepare_fixed_scales(measured: list[dict[str, MeasuredLinear]]) -> dict[str, Tensor]:
    """The tensors that `fixed_scale_linears` reads, which can be kept in a file."""
    prepared = {}
    for number, layer in enumerate(measured):
        for name, linear in layer.items():
            parts = _after_gelu(linear) if name == "contract" else _with_fixed_scales(linear)
            for part, tensor in parts.items():
                prepared[f"int8.{number}.{name}.{part}"] = tensor
    return prepared


def fixed_scale_linears(prepared: Weights, depth: int) -> list[Linears]:
    layers: list[Linears] = []
    for number in range(depth):
        contract = _LinearOfBytes(prepared, f"int8.{number}.contract")
        layers.append(
            {
                "project": _FixedScaleLinear(prepared, f"int8.{number}.project"),
                "merge": _FixedScaleLinear(prepared, f"int8.{number}.merge"),
                "expand": _FixedScaleLinear(prepared, f"int8.{number}.expand", contract.coding),
                "contract": contract,
            }
        )
    return layers


class _Coding(NamedTuple):
    """A byte stands for (byte - zero) * step."""

    step: float
    zero: int


_CENTRED_BYTES = _Coding(step=1.0, zero=_INPUT_ZERO)


class _Matrix:
    """Weights in int8, laid out for oneDNN."""

    def __init__(self, integers: Tensor, scale: Tensor) -> None:
        self.packed = torch.ops.onednn.qlinear_prepack(integers, None)
        self.scale = scale
        self.zero = torch.zeros(len(integers), dtype=torch.long)

    def multiply(
        self, rows: Tensor, coding: _Coding, bias: Tensor | None, gelu_as: _Coding | None = None
    ) -> Tensor:
        """The product as floats or, with `gelu_as`, its GELU as bytes in that coding."""
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            qx=rows,
            x_scale=coding.step,
            x_zero_point=coding.zero,
            qw=self.packed,
            w_scale=self.scale,
            w_zero_point=self.zero,
            bias=bias,
            output_scale=gelu_as.step if gelu_as else 1.0,
            output_zero_point=gelu_as.zero if gelu_as else 0,
            output_dtype=None if gelu_as else torch.float32,
            post_op_name="gelu" if gelu_as else "none",
            post_op_args=[],
            post_op_algorithm="none" if gelu_as else "",
        )
        return product


class _RowScaledLinear:
    def __init__(self, measured: MeasuredLinear) -> None:
        exact = measured.exact
        centre, scale = _centre_and_scale(measured.input)
        self.input_scale = 1 / scale
        self.input_shift = -centre / scale
        self.bias = exact.bias + exact.weight @ centre
        self.matrix = _Matrix(*_integers_and_scale(exact.weight * scale))
        self.gelu = exact.gelu

    def __call__(self, rows: Tensor) -> Tensor:
        rows = torch.addcmul(self.input_shift, rows, self.input_scale)
        largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
        step = largest.clamp_min_(1e-12) / _INPUT_RANGE
        # Bytes are rounded down, so adding a half first rounds to the nearest.
        integers = _as_bytes(rows.mul_(1 / step).add_(_INPUT_ZERO + 0.5))
        # oneDNN takes one scale for all the rows, so theirs and the bias are applied afterwards.
        product = self.matrix.multiply(integers, _CENTRED_BYTES, bias=None)
        torch.addcmul(self.bias, product, step, out=product)
        return functional.gelu(product) if self.gelu else product


class _FixedScaleLinear:
    def __init__(self, prepared: Weights, name: str, gelu_as: _Coding | None = None) -> None:
        self.input_scale = prepared[f"{name}.input_scale"]
        self.input_shift = prepared[f"{name}.input_shift"]
        self.bias = prepared[f"{name}.bias"]
        self.matrix = _Matrix(prepared[f"{name}.integers"], prepared[f"{name}.scale"])
        self.gelu_as = gelu_as

    def __call__(self, rows: Tensor) -> Tensor:
        rows = torch.addcmul(self.input_shift, rows, self.input_scale).clamp_(0, _LARGEST_BYTE)
        return self.matrix.multiply(_as_bytes(rows), _CENTRED_BYTES, self.bias, self.gelu_as)


class _LinearOfBytes:
    """The product before it gives it its input in bytes."""

    def __init__(self, prepared: Weights, name: str) -> None:
        step = float(prepared[f"{name}.input_step"])
        self.coding = _Coding(step=step, zero=round(-_LEAST_GELU / step))
        self.bias = prepared[f"{name}.bias"]
        self.matrix = _Matrix(prepared[f"{name}.integers"], prepared[f"{name}.scale"])

    def __call__(self, rows: Tensor) -> Tensor:
        return self.matrix.multiply(rows, self.coding, self.bias)


def _with_fixed_scales(measured: MeasuredLinear) -> dict[str, Tensor]:
    exact = measured.exact
    centre, scale = _centre_and_scale(measured.input)
    largest = ((measured.input - centre) / scale).abs().max()
    step = scale * largest * _HEADROOM / _INPUT_RANGE
    integers, weight_scale = _integers_and_scale(exact.weight * step)
    return {
        "input_scale": 1 / step,
        "input_shift": _INPUT_ZERO + 0.5 - centre / step,
        "bias": exact.bias + exact.weight @ centre,
        "integers": integers,
        "scale": weight_scale,
    }


def _after_gelu(measured: MeasuredLinear) -> dict[str, Tensor]:
    largest = (measured.input.max() * _HEADROOM).clamp_max(_LARGEST_GELU)
    integers, weight_scale = _integers_and_scale(measured.exact.weight)
    return {
        "input_step": (largest - _LEAST_GELU) / _LARGEST_BYTE,
        "bias": measured.exact.bias,
        "integers": integers,
        "scale": weight_scale,
    }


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
