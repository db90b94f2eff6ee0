"""Attention within windows that are laid end to end, without padding."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional


class Group(NamedTuple):
    """Consecutive windows of one length, whose attention is computed together."""

    windows: int
    length: int


def attend(projected: Tensor, groups: list[Group], heads: int) -> Tensor:
    """Each row of `projected` holds a piece's query, key and value, side by side."""
    if projected.is_cpu and projected.dtype == torch.float32:
        return _attend_with_numpy(projected, groups, heads)
    sizes = [group.windows * group.length for group in groups]
    attended = []
    for rows, group in zip(torch.split(projected, sizes), groups, strict=True):
        by_head = rows.view(group.windows, group.length, 3, heads, -1)
        # Each of the three is indexed by window, head, piece and channel.
        query, key, value = by_head.permute(2, 0, 3, 1, 4)
        mixed = functional.scaled_dot_product_attention(query, key, value)
        attended.append(mixed.transpose(1, 2).reshape(len(rows), -1))
    return torch.cat(attended)


def _attend_with_numpy(projected: Tensor, groups: list[Group], heads: int) -> Tensor:
    """NumPy multiplies such small matrices twice as fast as torch, and copies none of them."""
    rows = projected.numpy().reshape(len(projected), 3, heads, -1)
    channels = rows.shape[-1]
    attended = np.empty((len(rows), heads, channels), np.float32)
    first = 0
    for windows, length in groups:
        own = slice(first, first + windows * length)
        by_window = rows[own].reshape(windows, length, 3, heads, channels)
        query, key, value = by_window.transpose(2, 0, 3, 1, 4)
        scores = query @ key.swapaxes(2, 3)
        scores *= channels**-0.5
        shares = torch.from_numpy(scores).softmax(dim=-1).numpy()
        output = attended[own].reshape(windows, length, heads, channels)
        np.matmul(shares, value, out=output.swapaxes(1, 2))
        first = own.stop
    return torch.from_numpy(attended.reshape(len(rows), -1))
