"""Give the senses that workers induced their ids and labels, and store the verbs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sqlalchemy import Connection

from lexbuild.methods.senses.identity import trace_lineage
from lexbuild.methods.senses.labels import label_senses
from lexbuild.methods.senses.links import SenseProfile, link_senses
from lexbuild.methods.senses.thesaurus import load_antonyms, load_thesaurus
from lexbuild.model.drafts import Succession, VerbDraft
from lexbuild.model.evidence import Line
from lexbuild.model.sentence import Occurrence
from lexbuild.pipeline.identities import Unregistered
from lexbuild.pipeline.verb_shard import InducedVerb
from lexbuild.store.arrays import Arrays
from lexbuild.store.drafts import write_induced_labels, write_similar_senses, write_verbs
from lexbuild.store.evidence import write_induced_verbs, write_lines
from lexbuild.store.registry import register_sense, write_successions


class VerbWriter:
    """Ids are given here, in the order of the lemmas, so that they owe nothing to the workers."""

    def __init__(self, connection: Connection, build_id: int) -> None:
        self.connection = connection
        self.build_id = build_id
        self.profiles: dict[int, SenseProfile] = {}
        """By sense id, in the order of the lemmas and then of the senses' ranks."""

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
            for sense in draft.entry.senses:
                self.profiles[sense.id] = verb.profiles[ids.index(sense.id)]
        write_verbs(self.connection, self.build_id, drafts)
        write_induced_verbs(self.connection, self.build_id, clusterings)
        write_lines(self.connection, self.build_id, lines)
        write_successions(self.connection, self.build_id, successions)

    def finish(self, language: str, encoder_key: str) -> None:
        """Labels come last, since they name the senses of other verbs."""
        ids, profiles = list(self.profiles), list(self.profiles.values())
        links = link_senses(profiles)
        thesaurus = load_thesaurus(language, encoder_key)
        labels = label_senses(profiles, links, thesaurus, load_antonyms(language))
        write_induced_labels(self.connection, self.build_id, dict(zip(ids, labels, strict=True)))
        similarities = {
            sense: {ids[link.sense]: link.similarity for link in own_links}
            for sense, own_links in zip(ids, links, strict=True)
        }
        write_similar_senses(self.connection, self.build_id, similarities)

    def _register(self, verb: InducedVerb) -> list[int]:
        """The permanent id of each of the verb's clusters."""
        ids = []
        for sense in verb.ids:
            if isinstance(sense, Unregistered):
                ids.append(register_sense(self.connection, verb.draft.lemma, self.build_id))
            else:
                ids.append(sense)
        return ids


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
