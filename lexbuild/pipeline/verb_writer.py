"""Give the senses that workers induced their ids and labels, and store the verbs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from sqlalchemy import Connection

from lexbuild.methods.senses.identity import trace_lineage
from lexbuild.methods.senses.labels import label_senses
from lexbuild.methods.senses.links import link_senses
from lexbuild.methods.senses.thesaurus import load_antonyms, load_thesaurus
from lexbuild.model.drafts import Succession, VerbDraft
from lexbuild.model.evidence import Line
from lexbuild.model.sentence import Occurrence
from lexbuild.pipeline.identities import Unregistered
from lexbuild.pipeline.run import Run
from lexbuild.pipeline.verb_shard import InducedVerb
from lexbuild.pipeline.workings import VerbWorkings
from lexbuild.store.arrays import Arrays
from lexbuild.store.drafts import write_similar_senses, write_verbs
from lexbuild.store.evidence import write_induced_verbs, write_lines
from lexbuild.store.registry import register_sense, write_successions


class VerbWriter:
    """Ids are given here, in the order of the lemmas, so that they owe nothing to the workers."""

    def __init__(self, connection: Connection, build_id: int) -> None:
        self.connection = connection
        self.build_id = build_id
        self.written: dict[str, VerbWorkings] = {}
        """By lemma, in order."""

    def write(self, verbs: Sequence[InducedVerb]) -> None:
        drafts, clusterings, lines, successions = [], [], {}, {}
        for verb in verbs:
            lemma, ids = verb.draft.lemma, self._register(verb)
            draft = _draft_with_ids(verb.draft, ids)
            drafts.append(draft)
            clusterings.append((verb.valency, _stored_clusters(verb, ids)))
            lines[lemma] = _lines_with_ids(verb, ids)
            successions[lemma] = _successions(verb, lines[lemma])
            assert draft.entry is not None
            profiles = {one.id: verb.profiles[ids.index(one.id)] for one in draft.entry.senses}
            self.written[lemma] = VerbWorkings(profiles=profiles, fillers=verb.fillers)
        write_verbs(self.connection, self.build_id, drafts)
        write_induced_verbs(self.connection, self.build_id, clusterings)
        write_lines(self.connection, self.build_id, lines)
        write_successions(self.connection, self.build_id, successions)

    def _register(self, verb: InducedVerb) -> list[int]:
        """The permanent id of each of the verb's clusters."""
        ids = []
        for sense in verb.ids:
            if isinstance(sense, Unregistered):
                ids.append(register_sense(self.connection, verb.draft.lemma, self.build_id))
            else:
                ids.append(sense)
        return ids


def link_and_label(run: Run, verbs: Mapping[str, VerbWorkings]) -> dict[int, str]:
    """Store the similar senses of all the build's verbs, and return each sense's label by id.

    Labels come last, since they name the senses of other verbs.
    """
    by_id = {sense: profile for verb in verbs.values() for sense, profile in verb.profiles.items()}
    ids, profiles = list(by_id), list(by_id.values())
    links = link_senses(profiles)
    similarities = {
        sense: {ids[link.sense]: link.similarity for link in own_links}
        for sense, own_links in zip(ids, links, strict=True)
    }
    write_similar_senses(run.connection, run.id, similarities)
    thesaurus = load_thesaurus(run.language.code, run.encoder_key)
    labels = label_senses(profiles, links, thesaurus, load_antonyms(run.language.code))
    return dict(zip(ids, labels, strict=True))


def _draft_with_ids(draft: VerbDraft, ids: Sequence[int]) -> VerbDraft:
    """Senses of equal share are ranked by id, as a replay will rank them."""
    assert draft.entry is not None
    by_share = sorted(draft.entry.senses, key=lambda sense: (-sense.share, ids[sense.id]))
    senses = [replace(sense, id=ids[sense.id], rank=rank) for rank, sense in enumerate(by_share, 1)]
    return VerbDraft(
        lemma=draft.lemma,
        entry=replace(draft.entry, senses=senses),
        rejected_frames=draft.rejected_frames,
        borderline={ids[cluster]: count for cluster, count in draft.borderline.items()},
    )


def _lines_with_ids(verb: InducedVerb, ids: Sequence[int]) -> dict[Occurrence, Line]:
    lines = dict(verb.lines)
    for occurrence, line in verb.lines.items():
        if line.sense_id is not None:
            lines[occurrence] = line._replace(sense_id=ids[line.sense_id])
    for occurrence, placement in verb.drawn.items():
        line = lines[occurrence]
        lines[occurrence] = line._replace(drawn_to=placement.sense, drawn_by=placement.decision)
    return lines


def _stored_clusters(verb: InducedVerb, ids: Sequence[int]) -> Arrays:
    """What `tag` needs to give senses to new text, and `sense split` to cut a sense in two."""
    clustering = verb.clustering
    return {**clustering.centroids._asdict(), "tree": clustering.tree, "ids": np.array(ids)}


def _successions(verb: InducedVerb, lines: dict[Occurrence, Line]) -> list[Succession]:
    senses = {one: line.sense_id for one, line in lines.items() if line.sense_id is not None}
    return trace_lineage(senses, verb.former_senses)
