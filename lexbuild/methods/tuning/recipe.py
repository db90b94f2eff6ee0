"""Every setting of one run of training. The defaults made the shipped weights."""

from dataclasses import dataclass

from lexbuild.methods.tuning.pretrained import XLMR, Pretrained


@dataclass(frozen=True)
class TuningRecipe:
    pretrained: Pretrained = XLMR
    verb_layers: range = range(7, 12)
    """The layers whose states are averaged; 0 is the embeddings."""
    noun_layers: range = range(12)
    frozen_layers: int = 4
    rank: int = 16
    """Of each matrix's difference. Tuning whole matrices does worse on unseen verbs."""
    seed: int = 0
    steps: int = 700
    learning_rate: float = 5e-4
    width: int = 28
    """The most pieces of a sentence that are seen around a verb."""

    # What one step draws
    littre_verbs: int = 1
    english_verbs: int = 2
    modern_verbs: int = 2
    synonym_share: float = 0.3
    """The share of verbs whose glosses are shown under a synonym's headword."""
    gold_noun_sentences: int = 2
    corpus_noun_sentences: int = 4

    # The losses
    pair_sharpness: float = 10.0
    definition_weight: float = 0.5
    noun_weight: float = 0.5

    @property
    def depth(self) -> int:
        return max(self.verb_layers[-1], self.noun_layers[-1])
