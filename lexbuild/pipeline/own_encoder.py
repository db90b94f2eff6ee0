"""Train a user's own encoder on what the lexicon's editors have approved."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from lexbuild.errors import LexbuildError
from lexbuild.languages import load_language
from lexbuild.methods.encoding.devices import choose_device
from lexbuild.methods.encoding.tuned import shipped_tuning
from lexbuild.methods.encoding.tuned_checkpoint import TunedCheckpoint
from lexbuild.methods.tuning.checking import EncoderCheck, check_encoder
from lexbuild.methods.tuning.further import train_further, usual_steps
from lexbuild.methods.tuning.material import (
    ApprovedSense,
    ApprovedVerbs,
    VerbInText,
    make_material,
    require_enough,
)
from lexbuild.methods.tuning.weights import load_weights, save_weights
from lexbuild.model.headword import VERB
from lexbuild.model.sentence import Occurrence
from lexbuild.model.vectors import Target
from lexbuild.pipeline.steering import read_all_edits
from lexbuild.progress import Progress
from lexbuild.settings import OWN_ENCODER_SUFFIX, read_settings
from lexbuild.store.builds import require_published
from lexbuild.store.database import Database
from lexbuild.store.sentences import sample_sentences
from lexbuild.tagging.edited_verb import EditedVerb

_MOST_STEPS = 100_000
_MOST_LINES_OF_A_SENSE = 60
_ORDINARY_SENTENCES = 5000


class TrainedEncoder(NamedTuple):
    path: Path
    losses: list[float]
    """One for each step."""
    check: EncoderCheck


def train_encoder(
    database: Database, output: Path, steps: int | None, progress: Progress
) -> TrainedEncoder:
    _check_output(output)
    if steps is not None and not 1 <= steps <= _MOST_STEPS:
        raise LexbuildError(f"The number of steps must be from 1 to {_MOST_STEPS:,}.")
    with database.snapshot() as connection:
        verbs = read_approved_verbs(connection)
        require_enough(verbs)
        sentences = sample_sentences(connection, _ORDINARY_SENTENCES)

    tuning = shipped_tuning()
    material = make_material(verbs, sentences, TunedCheckpoint(tuning).piece_tokenizer)
    steps = steps or usual_steps(material)
    senses = [sense for verb in material.taught_verbs for sense in verb]
    progress.say(
        f"Training on {sum(len(sense.uses) for sense in senses):,} lines of {len(senses):,} senses "
        f"of {len(verbs):,} verbs, in {steps:,} steps."
    )
    device = choose_device(read_settings(database.home.settings_file, {}).device)
    shipped, network = load_weights(tuning).to(device), load_weights(tuning).to(device)
    losses = train_further(
        network, shipped, material, cut=tuning.cut, steps=steps, progress=progress
    )
    check = check_encoder(shipped, network, material, tuning.cut, progress)
    save_weights(network, tuning.cut, output, origin=tuning.digest)
    return TrainedEncoder(path=output.resolve(), losses=losses, check=check)


def read_approved_verbs(connection: Connection) -> ApprovedVerbs:
    build = require_published(connection)
    language = load_language(build.language)
    verbs = {}
    for headword, edits in sorted(read_all_edits(connection).items()):
        has_approved = any(sense.status == "approved" for sense in edits.senses.values())
        if headword.pos == VERB and (has_approved or edits.placed):
            verb = EditedVerb.read(connection, build.id, headword.lemma, language)
            senses = list(_approved_senses(verb))
            if senses:
                verbs[headword.lemma] = senses
    return verbs


def _approved_senses(verb: EditedVerb) -> Iterator[ApprovedSense]:
    """Of a sense that is not approved, only the lines that an editor has judged singly count."""
    edits = verb.edits
    placed = edits.placed.keys() - edits.cut_off
    approved = {sense.id for sense in edits.senses.values() if sense.status == "approved"}
    by_sense: dict[int, list[Occurrence]] = defaultdict(list)
    for occurrence, sense in verb.outside_idioms.items():
        if sense in approved or (occurrence in placed and not edits.is_rejected(sense)):
            by_sense[sense].append(occurrence)

    for sense, occurrences in sorted(by_sense.items()):
        # The placed lines come first. Otherwise they stay in the order of their hashes.
        occurrences.sort(key=lambda occurrence: occurrence not in placed)
        lines = [
            VerbInText(verb.text(one), Target(start=one.start, end=one.end, pos=VERB))
            for one in occurrences[:_MOST_LINES_OF_A_SENSE]
        ]
        gloss = edits.senses[sense].written.get("gloss") if sense in edits.senses else None
        yield ApprovedSense(lines, gloss)


def _check_output(output: Path) -> None:
    if output.suffix != OWN_ENCODER_SUFFIX:
        raise LexbuildError(f"The name of the file {output} must end in {OWN_ENCODER_SUFFIX}.")
    if os.path.lexists(output):
        raise LexbuildError(f"{output} exists, and a lexicon may depend on it. Give a new name.")
    if not (output.parent.is_dir() and os.access(output.parent, os.W_OK)):
        raise LexbuildError(f"{output} must be in a folder that exists, and that you may write in.")
