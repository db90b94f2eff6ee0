"""Give a build the senses that `sense assign` chose, whichever build it chose them in."""

from functools import cache

from sqlalchemy import Connection

from lexbuild.store.assignments import (
    AssignedLine,
    ModelLine,
    heirs_of_senses,
    model_lines,
    set_models,
    unapplied_assignments,
)
from lexbuild.store.curated_verbs import update_assigned_senses


def apply_assignments(connection: Connection, build_id: int, lemma: str) -> None:
    """Give each assigned line a model in this build, to follow through later decisions.

    That is its own model if possible, and otherwise another occurrence of the same sense. A line
    whose sense has left no trace in the build gets none, and `sense assign` takes it up again.
    """
    lines = unapplied_assignments(connection, build_id, lemma)
    if not lines:
        return
    models = {model.occurrence: model for model in model_lines(connection, build_id, lemma)}
    heirs = heirs_of_senses(connection, lemma)

    @cache
    def stand_ins(sense: int, shown_sense: int | None, frame: str | None) -> list[ModelLine]:
        candidates = list(models.values())
        return _best_stand_ins(candidates, sense, heirs.get(sense, set()), shown_sense, frame)

    chosen = {}
    for line in lines:
        own = models.get(line.model)
        if own and _still_stands_for(own, line, heirs.get(line.sense, set())):
            chosen[line.occurrence] = own
            continue
        others = stand_ins(line.sense, line.shown_sense, line.frame)
        if others:
            # Spread evenly, so that moving one occurrence does not drag all these lines along.
            chosen[line.occurrence] = others[line.occurrence.sentence_id % len(others)]
    set_models(connection, build_id, lemma, chosen)
    update_assigned_senses(connection, build_id, lemma)


def _still_stands_for(model: ModelLine, line: AssignedLine, heirs: set[int]) -> bool:
    """False if the build has merely regrouped the model with another of the verb's senses."""
    if model.placed or model.induced_sense == line.sense or model.induced_sense in heirs:
        return True
    return model.sense is not None and model.sense == line.shown_sense


def _best_stand_ins(
    models: list[ModelLine], sense: int, heirs: set[int], shown_sense: int | None, frame: str | None
) -> list[ModelLine]:
    """The occurrences of the sense that some lines show, narrowed to those most like them."""
    with_sense = [model for model in models if model.sense is not None]
    of_shown_sense = [model for model in with_sense if model.sense == shown_sense]
    of_own_sense = [model for model in with_sense if sense in (model.induced_sense, model.sense)]
    of_heirs = [model for model in with_sense if model.induced_sense in heirs]
    best = of_shown_sense or of_own_sense or of_heirs
    # If the sense shown is a merge, these are the ones to follow when it is undone.
    best = [model for model in best if model.induced_sense == sense] or best
    best = [model for model in best if model.frame == frame] or best
    return [model for model in best if not model.placed] or best
