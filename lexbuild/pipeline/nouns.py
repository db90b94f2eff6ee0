"""The noun stage: signatures for the entries, and a supersense for every encoded noun."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lexbuild.methods.nouns.arrays import Labels, Matrix
from lexbuild.methods.nouns.cues import CueModel
from lexbuild.methods.nouns.likely_classes import nouns_without_facets
from lexbuild.methods.nouns.model import NounModel
from lexbuild.methods.nouns.polysemy import UNLISTED, Expectation, clearest, find_readings, relate
from lexbuild.methods.nouns.supervision import Supervision, choose_supervision
from lexbuild.model.headword import NOUN
from lexbuild.model.noun_description import ClassPair, NounDescription
from lexbuild.pipeline.noun_examples import SHORTLIST, Shortlists, choose_noun_examples
from lexbuild.pipeline.noun_types import (
    NO_TYPES,
    NounTypes,
    fit_noun_model,
    signature_samples,
    type_nouns,
)
from lexbuild.pipeline.run import Run
from lexbuild.store.arrays import save_model
from lexbuild.store.noun_descriptions import write_noun_descriptions
from lexbuild.tagging.noun_models import ScoredNoun, fit_cues

_DECIMALS = 4


@dataclass
class _NounSummary:
    """What is kept of a noun's scores, until its examples are chosen."""

    lemma: str
    sample_size: int
    signatures: dict[str, Matrix]
    """By inventory."""
    shortlists: Shortlists
    polysemy: list[ClassPair]


def describe_nouns(run: Run) -> NounTypes:
    supervision = choose_supervision(run.settings, run.language.code, run.encoder_key)
    has_heads = any(sources.heads for sources in supervision.values())
    if run.settings.recipe == "default" and not has_heads:
        run.progress.say("No heads were trained for this encoder, so nouns are learnt from seeds.")
    model = fit_noun_model(supervision, run.plan.nouns, run.vectors, run.settings, run.progress)
    if model is None:
        run.progress.say("Nouns get no signature: the corpus has no seeds. See the setting seeds.")
        return NO_TYPES
    save_model(run.connection, run.id, "nouns", model.to_arrays())

    entries = {entry.lemma for entry in run.plan.entries if entry.pos == NOUN}
    summaries: list[_NounSummary] = []
    best_classes: list[Labels] = []
    with run.progress.bar("Describing nouns", len(run.plan.nouns), "nouns") as bar:

        def take_note(noun: ScoredNoun) -> None:
            best_classes.append(noun.scores[model.main].argmax(axis=1).astype(np.int16))
            if noun.lemma in entries:
                expected = _expectation(noun.lemma, model, run.language.code)
                summaries.append(_summarise(noun, model, expected))
            bar.update()

        types = type_nouns(model, run.plan.nouns, run.vectors, on_scored=take_note)

    if run.settings.recipe == "paper":
        _apply_paper(run, model, supervision, summaries)
    else:
        _learn_contexts(run, model, supervision, best_classes)
    write_noun_descriptions(run.connection, run.id, _descriptions(run, model, summaries))
    return types


def _expectation(lemma: str, model: NounModel, language: str) -> Expectation:
    """The lists are in the 24 classes, and only the default recipe may read them."""
    likely = model.classifiers["fine"].likely if model.finest == "fine" else None
    if not likely:
        return UNLISTED
    return Expectation(
        classes=likely.get(lemma.lower(), []),
        has_no_facets=lemma.lower() in nouns_without_facets(language),
    )


def _summarise(noun: ScoredNoun, model: NounModel, expected: Expectation) -> _NounSummary:
    scores, classes = noun.scores[model.finest], model.inventories[model.finest]
    readings = find_readings(scores, classes, expected)
    polysemy = relate(scores, readings, classes, expected)
    shortlists = {}
    for reading in readings:
        rows = clearest(scores, reading, classes, polysemy, SHORTLIST)
        shortlists[classes[reading]] = noun.occurrences.subset(rows).spans()
    signatures = {
        inventory: matrix.mean(axis=0, dtype=float).round(_DECIMALS)
        for inventory, matrix in noun.scores.items()
    }
    return _NounSummary(
        lemma=noun.lemma,
        sample_size=len(scores),
        signatures=signatures,
        shortlists=shortlists,
        polysemy=polysemy,
    )


def _learn_contexts(
    run: Run, model: NounModel, supervision: Mapping[str, Supervision], best_classes: list[Labels]
) -> None:
    """Learn which contexts call for which class, starting from the heads' cues if they suit."""
    classes = model.inventories[model.main]
    prior: CueModel | None = None
    for sources in supervision.values():
        heads = sources.heads
        if heads and heads.language == run.language.code and tuple(heads.cues.classes) == classes:
            prior = heads.cues
    cues = fit_cues(run.connection, signature_samples(run.plan.nouns), best_classes, classes, prior)
    save_model(run.connection, run.id, "noun cues", cues._asdict())


def _apply_paper(
    run: Run, model: NounModel, supervision: Mapping[str, Supervision], nouns: list[_NounSummary]
) -> None:
    """The LSTMs' scores replace the vectors', except for `outside`, which the paper lacks."""
    from lexbuild.pipeline.noun_paper import learn_as_published  # It imports torch.

    seeds = (supervision.get(model.main) or supervision["fine"]).seeds
    assert seeds
    signatures = learn_as_published(run, seeds, [noun.lemma for noun in nouns])
    for noun in nouns:
        noun.sample_size, scores = signatures[noun.lemma]
        noun.signatures[model.main][: len(scores)] = scores.round(_DECIMALS)


def _descriptions(run: Run, model: NounModel, nouns: list[_NounSummary]) -> list[NounDescription]:
    inventories = model.inventories
    all_examples = choose_noun_examples(run.connection, [noun.shortlists for noun in nouns])
    descriptions = []
    for noun, examples in zip(nouns, all_examples, strict=True):
        scores = {
            inventory: dict(zip(classes, noun.signatures[inventory].tolist(), strict=True))
            for inventory, classes in inventories.items()
        }
        descriptions.append(
            NounDescription(
                lemma=noun.lemma,
                sample_size=noun.sample_size,
                scores=scores,
                polysemy=noun.polysemy,
                examples=examples,
            )
        )
    return descriptions
