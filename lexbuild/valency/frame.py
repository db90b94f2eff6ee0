"""The notation of frames: slots joined by `+`, in a fixed order."""

from collections.abc import Iterable

_ORDER = {
    kind: rank
    for rank, kind in enumerate("subj expl refl prt obj iobj attr obl xcomp ccomp".split())
}


def frame_of(slots: Iterable[str]) -> str:
    return "+".join(sorted(set(slots), key=lambda slot: (_ORDER[slot.partition(":")[0]], slot)))
