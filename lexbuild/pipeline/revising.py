"""Make a build from the published one, when nothing but editors' decisions is new.

The verbs that those decisions bear on are described again, and all the other entries are copied.
The result is that of a full build, since all that a copied entry was made from is unchanged.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from lexbuild.digests import digest
from lexbuild.drafting.edits import Edits
from lexbuild.model.headword import NOUN, VERB
from lexbuild.pipeline.dictionary_links import link_new_verbs
from lexbuild.pipeline.indexing import copy_indexes
from lexbuild.pipeline.line_index import index_verbs
from lexbuild.pipeline.run import Run
from lexbuild.pipeline.steering import EditsByEntry
from lexbuild.pipeline.verbs import describe_verbs_again
from lexbuild.pipeline.workings import NounRuling, Workings
from lexbuild.store.copying import copy_build

_NO_RULING = NounRuling(supersenses=(), hidden=False)


def revise(run: Run, earlier: Workings, edited: EditsByEntry) -> Workings:
    """Write the build's entries and indexes, and return its own workings."""
    outdated = outdated_verbs(earlier, edited)
    run.progress.say(
        f"The corpus and the settings are those of build {earlier.build_id}. "
        f"Verbs to describe again, after editors' decisions: {len(outdated):,}."
    )
    copy_build(run.connection, original=earlier.build_id, copy=run.id, without_verbs=outdated)

    # What a stopped build left in its scratch folder suits only the same choice of verbs.
    scratch = run.scratch / f"revision-{digest(sorted(outdated))}"
    scratch.mkdir(exist_ok=True)
    verbs = describe_verbs_again(replace(run, scratch=scratch), earlier, outdated, edited)
    # Publishing replays these verbs' decisions, and that brings their collocates up to date.
    index_verbs(run.connection, run.id, map(Edits, outdated), run.language)
    link_new_verbs(run, outdated & verbs.keys(), edited)
    copy_indexes(run, earlier.token)
    return replace(
        earlier,
        build_id=run.id,
        token=run.token,
        verbs=verbs,
        verb_versions=verb_versions(edited),
        noun_rulings=noun_rulings(edited),
    )


def verb_versions(edited: EditsByEntry) -> dict[str, int]:
    return {entry.lemma: edits.version for entry, edits in edited.items() if entry.pos == VERB}


def noun_rulings(edited: EditsByEntry) -> dict[str, NounRuling]:
    rulings = {}
    for entry, edits in edited.items():
        ruling = NounRuling(supersenses=tuple(edits.supersenses), hidden=edits.hidden)
        if entry.pos == NOUN and ruling != _NO_RULING:
            rulings[entry.lemma] = ruling
    return rulings


def outdated_verbs(earlier: Workings, edited: EditsByEntry) -> set[str]:
    """The verbs that a decision made or undone since the earlier build may change."""
    versions = verb_versions(edited)
    outdated = {lemma for lemma, _ in versions.items() ^ earlier.verb_versions.items()}
    nouns = {lemma for lemma, _ in noun_rulings(edited).items() ^ earlier.noun_rulings.items()}
    if nouns:
        outdated |= _verbs_with_nouns(earlier, nouns)
        # Editors may have given a verb lines of their own, with any noun in them.
        outdated |= versions.keys()
    return outdated


def _verbs_with_nouns(earlier: Workings, nouns: Collection[str]) -> set[str]:
    """A slot takes a supersense from its filler's lemma, or from that very occurrence."""
    plan = earlier.plan
    encoded = [plan.nouns[noun].sentences for noun in nouns if noun in plan.nouns]
    sentences = set(np.concatenate(encoded).tolist()) if encoded else set()
    return {
        lemma
        for lemma, verb in earlier.verbs.items()
        if not verb.fillers.isdisjoint(nouns)
        or not sentences.isdisjoint(plan.verbs[lemma].sentences.tolist())
    }
