"""What training minimises. All the losses on verbs work on the cosines of one batch."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from lexbuild.methods.tuning.drawing import DrawnVerb
from lexbuild.methods.tuning.recipe import TuningRecipe

_CHOICE_SHARPNESS = 15.0
_EXCLUDED = -1e4


class VerbLoss(nn.Module):
    def __init__(self, recipe: TuningRecipe, inventories: int) -> None:
        super().__init__()
        self.recipe = recipe
        # Each inventory has a grain of its own, and so its own cosine at which senses part.
        self.use_thresholds = nn.Parameter(torch.full((inventories,), 0.55))
        self.definition_thresholds = nn.Parameter(torch.full((inventories,), 0.45))

    def forward(self, vectors: Tensor, verbs: Sequence[DrawnVerb]) -> Tensor:
        """`vectors` has a row for each of the verbs."""
        recipe, device = self.recipe, vectors.device
        entry = torch.tensor([verb.entry for verb in verbs], device=device)
        sense = torch.tensor([verb.sense for verb in verbs], device=device)
        inventory = torch.tensor([verb.inventory for verb in verbs], device=device)
        is_definition = torch.tensor([verb.is_definition for verb in verbs], device=device)

        cosines = vectors @ vectors.T
        others = ~torch.eye(len(vectors), dtype=torch.bool, device=device)
        same_entry = _equal(entry) & others
        same_sense = same_entry & _equal(sense)
        is_use = ~is_definition
        two_uses = same_entry & is_use[:, None] & is_use
        use_and_definition = is_use[:, None] & is_definition
        loss = self._same_or_not(
            cosines - self.use_thresholds[inventory, None], two_uses, same_sense
        )
        fits = self._same_or_not(
            cosines - self.definition_thresholds[inventory, None],
            use_and_definition & same_entry,
            same_sense,
        )
        chosen = _choice(cosines, use_and_definition, same_sense)
        return loss + recipe.definition_weight * (fits + chosen) / 2

    def _same_or_not(self, margins: Tensor, pairs: Tensor, same: Tensor) -> Tensor:
        """Logistic. Pairs of the same sense weigh as much in all as the others."""
        logits = self.recipe.pair_sharpness * margins
        together = _mean(functional.softplus(-logits), pairs & same)
        apart = _mean(functional.softplus(logits), pairs & ~same)
        return (together + apart) / 2


def _choice(cosines: Tensor, candidates: Tensor, right: Tensor) -> Tensor:
    """Each row must prefer its right candidates to its other candidates."""
    logits = (_CHOICE_SHARPNESS * cosines).masked_fill(~candidates, _EXCLUDED)
    return _mean(-logits.log_softmax(dim=1), candidates & right)


def _equal(numbers: Tensor) -> Tensor:
    return numbers[:, None] == numbers


def _mean(values: Tensor, chosen: Tensor) -> Tensor:
    return (values * chosen).sum() / chosen.sum().clamp_min(1)
