"""Choose between the CPU and a GPU."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from lexbuild.errors import LexbuildError

# cuDNN is left out. It makes a new plan for each shape, and hardly two batches have the same.
_GPU_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


def choose_device(asked: str) -> torch.device:
    """The device for the setting `device`. "auto" takes a GPU only if torch can compute on it."""
    if asked == "cpu":
        return torch.device("cpu")
    if not torch.cuda.is_available():
        if asked == "cuda":
            raise LexbuildError('torch sees no CUDA device. Set device = "auto" in lexbuild.toml.')
        return torch.device("cpu")
    try:
        _try_gpu()
    except RuntimeError as error:
        if asked == "cuda":
            raise LexbuildError(
                f"torch cannot compute on this GPU ({_first_line(error)}). Install a torch that "
                'was built for it, or set device = "auto" in lexbuild.toml.'
            ) from None
        report_gpu_failure(error)
        return torch.device("cpu")
    return torch.device("cuda")


def is_fast_at_bf16(device: torch.device) -> bool:
    """Elsewhere bf16 is emulated, which is many times slower than full precision."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return torch.cpu._is_avx512_bf16_supported()


def report_gpu_failure(error: Exception) -> None:
    _say_once(f"The GPU failed ({_first_line(error)}), so the CPU does its work.")


@contextmanager
def attention_for_varying_shapes(device: torch.device) -> Iterator[None]:
    if device.type == "cuda":
        with sdpa_kernel(_GPU_ATTENTION):
            yield
    else:
        yield


def _try_gpu() -> None:
    """torch also sees a GPU that it has no kernels for. Only running some of them tells."""
    ones = torch.ones(2, 2, device="cuda")
    (ones @ ones).sum().item()


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]


@cache
def _say_once(message: str) -> None:
    print(message, file=sys.stderr)
