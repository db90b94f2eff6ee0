"""How strongly two words are tied to each other."""

from math import log2


def log_dice(together: float, in_slot: float, alone: float) -> float:
    """From how often the word fills the slot, how often anything does, and the word's frequency."""
    return round(14 + log2(2 * together / (in_slot + max(alone, together))), 2)
