"""Learn and store the spaces in which a build compares its verbs, and its nouns."""

from collections.abc import Mapping

import numpy as np
from sqlalchemy import Connection

from lexbuild.build.run import Run
from lexbuild.build.sampling import Occurrences
from lexbuild.db.arrays import load_model, save_model
from lexbuild.senses.space import Space, learn_space

_MOST_VECTORS = 100_000


def learn_verb_space(run: Run) -> Space:
    return _learn(run, "VERB", run.plan.verbs)


def learn_noun_space(run: Run) -> Space:
    return _learn(run, "NOUN", run.plan.nouns)


def load_space(connection: Connection, build_id: int, pos: str) -> Space | None:
    arrays = load_model(connection, build_id, f"{pos} space")
    return Space(**arrays) if arrays else None


def _learn(run: Run, pos: str, words: Mapping[str, Occurrences]) -> Space:
    each = max(2, _MOST_VECTORS // len(words))
    keys = {lemma: found.keys[:each] for lemma, found in words.items()}
    lemmas = [lemma for lemma, found in keys.items() for _ in found]
    space = learn_space(run.vectors.read(np.concatenate(list(keys.values()))), lemmas)
    save_model(run.connection, run.id, f"{pos} space", space._asdict())
    return space
