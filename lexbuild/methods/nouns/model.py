"""Score occurrences of nouns in every inventory of a build, from their vectors."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from lexbuild.methods.nouns.arrays import Arrays, Matrix, nest, one_hot, part
from lexbuild.methods.nouns.heads import HeadsNetwork
from lexbuild.methods.nouns.inventory import finest_of, grouped
from lexbuild.methods.nouns.kernel import SEED_RIDGE, KernelModel
from lexbuild.methods.nouns.likely_classes import LikelyClasses, with_likely_classes
from lexbuild.methods.nouns.seeds import Seeds
from lexbuild.methods.nouns.signatures import to_scores
from lexbuild.model.supersenses import FINE, GROUP_OF, GROUPS, OUTSIDE

OccurrenceScores = dict[str, Matrix]
"""By inventory, with a row for each occurrence and a column for each class."""

# How far being a seed settles an occurrence's class. The context can still overrule it.
_SEED_WEIGHT = 0.3


@dataclass(frozen=True)
class Classifier:
    """Heads, seeds, or the mean of the two."""

    classes: tuple[str, ...]
    network: HeadsNetwork | None = None
    kernel: KernelModel | None = None
    seeds: dict[str, int] = field(default_factory=dict)
    """The index of each seed's class."""
    likely: LikelyClasses | None = None
    """What the network and the kernel read after each vector. None if they read only that."""

    @classmethod
    def from_seeds(
        cls,
        seeds: Seeds,
        prototypes: Mapping[str, Matrix],
        network: HeadsNetwork | None = None,
        likely: LikelyClasses | None = None,
    ) -> "Classifier":
        """`prototypes` has the mean vector of each seed that the corpus attests."""
        vectors, targets = seed_examples(seeds, prototypes)
        inputs = with_likely_classes(vectors, list(prototypes), likely)
        kernel = KernelModel.fit(inputs, targets, SEED_RIDGE)
        numbered = {lemma: seeds.classes.index(name) for lemma, name in seeds.by_lemma.items()}
        return cls(seeds.classes, network, kernel, numbered, likely)

    def memberships(self, vectors: Matrix, lemmas: Sequence[str]) -> Matrix:
        inputs = with_likely_classes(vectors, lemmas, self.likely)
        opinions = [model.memberships(inputs) for model in (self.network, self.kernel) if model]
        memberships: Matrix = np.mean(opinions, axis=0)
        seed_classes = np.array([self.seeds.get(lemma.lower(), -1) for lemma in lemmas], int)
        is_seed = seed_classes >= 0
        memberships[is_seed] *= 1 - _SEED_WEIGHT
        memberships[is_seed, seed_classes[is_seed]] += _SEED_WEIGHT
        return memberships

    def to_arrays(self) -> Arrays:
        return {
            "classes": np.array(self.classes),
            "seeds": np.array(list(self.seeds), str),
            "seed_classes": np.array(list(self.seeds.values()), int),
            "likely": np.array(json.dumps(self.likely)),
            **nest("network", self.network._asdict() if self.network else {}),
            **nest("kernel", self.kernel._asdict() if self.kernel else {}),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Classifier":
        network, kernel = part("network", arrays), part("kernel", arrays)
        return cls(
            classes=tuple(arrays["classes"].tolist()),
            network=HeadsNetwork(**network) if network else None,
            kernel=KernelModel(**kernel) if kernel else None,
            seeds=dict(zip(arrays["seeds"].tolist(), arrays["seed_classes"].tolist(), strict=True)),
            likely=json.loads(str(arrays["likely"])) if "likely" in arrays else None,
        )


def seed_examples(seeds: Seeds, prototypes: Mapping[str, Matrix]) -> tuple[Matrix, Matrix]:
    """Vectors and targets, in the order of `prototypes`."""
    labels = np.array([seeds.classes.index(seeds.by_lemma[lemma]) for lemma in prototypes])
    return np.array(list(prototypes.values())), one_hot(labels, len(seeds.classes))


@dataclass(frozen=True)
class NounModel:
    classifiers: dict[str, Classifier]
    """By inventory. The six are groups of the 24 unless they have a classifier of their own."""

    @property
    def inventories(self) -> dict[str, tuple[str, ...]]:
        """The classes of each, in the order of the columns of its scores."""
        inventories = {name: classifier.classes for name, classifier in self.classifiers.items()}
        if "fine" in inventories:
            inventories |= {"fine": FINE, "six": tuple(GROUPS)}
        return inventories

    @property
    def main(self) -> str:
        """The inventory of context signatures and of searches: the user's own if there is one."""
        return "custom" if "custom" in self.classifiers else "six"

    @property
    def finest(self) -> str:
        """The inventory that sorts a noun's examples."""
        return finest_of(self.classifiers)

    def scores(self, vectors: Matrix, lemmas: Sequence[str]) -> OccurrenceScores:
        found = {
            name: classifier.memberships(vectors, lemmas)
            for name, classifier in self.classifiers.items()
        }
        if "fine" in found:
            groups = grouped(found["fine"])
            if "six" in found:
                groups[:, :-1] = found["six"]  # The last column is `outside`.
            found["six"] = groups
        return {name: to_scores(memberships) for name, memberships in found.items()}

    def are_outside(self, vectors: Matrix, lemmas: Sequence[str]) -> list[bool]:
        """Whether each occurrence is in none of the six classes, as times and quantities are.

        Only the 24 classes can tell. A noun that the user made a seed of the six is in them.
        """
        if "fine" not in self.classifiers:
            return [False] * len(lemmas)
        best = self.classifiers["fine"].memberships(vectors, lemmas).argmax(axis=1)
        seeds_of_six = self.classifiers["six"].seeds if "six" in self.classifiers else {}
        return [
            GROUP_OF[FINE[column]] == OUTSIDE and lemma.lower() not in seeds_of_six
            for column, lemma in zip(best, lemmas, strict=True)
        ]

    def to_arrays(self) -> Arrays:
        arrays: Arrays = {}
        for name, classifier in self.classifiers.items():
            arrays |= nest(name, classifier.to_arrays())
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "NounModel":
        names = dict.fromkeys(key.partition(".")[0] for key in arrays)
        return cls({name: Classifier.from_arrays(part(name, arrays)) for name in names})
