"""The verb stage: share the verbs out among workers, and hand what they induce to the writer."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from lexbuild.digests import digest
from lexbuild.drafting.edits import Edits
from lexbuild.methods.senses.space import Space
from lexbuild.methods.valency import Background
from lexbuild.model.evidence import LemmaCount
from lexbuild.model.headword import NOUN, VERB, Headword
from lexbuild.parallel import map_in_order
from lexbuild.pipeline.clauses import FiledClauses, file_clauses
from lexbuild.pipeline.noun_types import NounTypes
from lexbuild.pipeline.run import Run
from lexbuild.pipeline.sharing import share
from lexbuild.pipeline.spaces import choose_verb_space
from lexbuild.pipeline.steering import EditsByEntry, with_editors_supersenses
from lexbuild.pipeline.verb_contexts import CorpusFacts
from lexbuild.pipeline.verb_shard import Shard, ShardInputs, VerbTask, induce_shard
from lexbuild.pipeline.verb_writer import VerbWriter, link_and_label
from lexbuild.pipeline.workings import VerbWorkings, Workings
from lexbuild.store.builds import last_publication
from lexbuild.store.copying import relabel_copied_senses, sentences_of_verbs
from lexbuild.store.drafts import write_induced_labels
from lexbuild.tagging.spaces import load_space, save_space

_OCCURRENCES_PER_SHARD = 10_000


class DescribedVerbs(NamedTuple):
    background: Background
    by_lemma: dict[str, VerbWorkings]


def describe_verbs(
    run: Run, counts: Mapping[Headword, LemmaCount], noun_types: NounTypes, edited: EditsByEntry
) -> DescribedVerbs:
    if not run.plan.verbs:
        return DescribedVerbs(Background(), by_lemma={})
    shard_of = _share_out(run.plan.verbs, counts)
    filed = file_clauses(run.connection, run.language, shard_of, run.scratch, run.progress)
    space = choose_verb_space(run.encoder_key, run.plan.verbs, run.vectors)
    save_space(run.connection, run.id, VERB, space)

    edited_types = with_editors_supersenses(noun_types, run.plan.nouns, edited)
    inputs = _shard_inputs(run, counts, edited_types, filed.background, space)
    verbs = _induce(run, _make_shards(run, inputs, counts, shard_of, filed, edited), edited)
    write_induced_labels(run.connection, run.id, link_and_label(run, verbs))
    return DescribedVerbs(filed.background, by_lemma=verbs)


def describe_verbs_again(
    run: Run, earlier: Workings, lemmas: Collection[str], edited: EditsByEntry
) -> dict[str, VerbWorkings]:
    """Describe some verbs, in a build that has the earlier one's rows for all the others."""
    if not run.plan.verbs:
        return {}
    shard_of = _share_out([lemma for lemma in run.plan.verbs if lemma in lemmas], earlier.counts)
    sentence_ids = sentences_of_verbs(run.connection, earlier.build_id, shard_of)
    filed = file_clauses(
        run.connection, run.language, shard_of, run.scratch, run.progress, only=sentence_ids
    )
    space = load_space(run.connection, run.id, VERB)
    assert space is not None

    edited_types = with_editors_supersenses(earlier.noun_types, run.plan.nouns, edited)
    inputs = _shard_inputs(run, earlier.counts, edited_types, earlier.background, space)
    anew = _induce(run, _make_shards(run, inputs, earlier.counts, shard_of, filed, edited), edited)
    verbs = {**earlier.verbs, **anew}
    labels = link_and_label(run, verbs)
    new_labels = {sense: labels[sense] for verb in anew.values() for sense in verb.profiles}
    write_induced_labels(run.connection, run.id, new_labels)
    relabel_copied_senses(run.connection, run.id, labels)
    return verbs


def _share_out(lemmas: Iterable[str], counts: Mapping[Headword, LemmaCount]) -> dict[str, int]:
    """The number of each verb's shard."""
    shard_of = {}
    occurrences_so_far = 0
    for lemma in lemmas:
        occurrences_so_far += counts[Headword(lemma, VERB)].frequency
        shard_of[lemma] = occurrences_so_far // _OCCURRENCES_PER_SHARD
    return shard_of


def _shard_inputs(
    run: Run,
    counts: Mapping[Headword, LemmaCount],
    noun_types: NounTypes,
    background: Background,
    space: Space,
) -> ShardInputs:
    frequencies: Counter[str] = Counter()
    for headword, count in counts.items():
        frequencies[headword.lemma] += count.frequency
    corpus = CorpusFacts(
        language=run.language.code,
        vectors=run.vectors,
        space=space,
        background=background,
        noun_types=noun_types,
        verbs=frozenset(one.lemma for one in counts if one.pos == VERB),
        verb_occurrences=sum(count.frequency for one, count in counts.items() if one.pos == VERB),
    )
    return ShardInputs(
        url=run.connection.engine.url,
        settings=run.settings,
        corpus=corpus,
        frequencies=dict(frequencies),
    )


def _make_shards(
    run: Run,
    inputs: ShardInputs,
    counts: Mapping[Headword, LemmaCount],
    shard_of: Mapping[str, int],
    filed: FiledClauses,
    edited: EditsByEntry,
) -> list[Shard]:
    shared_file = share(inputs, run.scratch)
    shards: dict[int, Shard] = {}
    for lemma, number in shard_of.items():
        if number not in shards:
            shards[number] = Shard(shared_file, verbs=[], clauses=filed.locations.get(number, []))
        headword = Headword(lemma, VERB)
        edits = edited.get(headword) or Edits(lemma)
        shards[number].verbs.append(VerbTask(counts[headword], run.plan.verbs[lemma], edits))
    return list(shards.values())


def _induce(run: Run, shards: list[Shard], edited: EditsByEntry) -> dict[str, VerbWorkings]:
    """Induce the verbs' senses, and store the verbs without their labels."""
    # A shard's ids come from the registry, which each publication changes.
    registered = str(last_publication(run.connection))
    nouns = sorted((entry, edits.version) for entry, edits in edited.items() if entry.pos == NOUN)

    def receipt(shard: Shard) -> Path:
        """Where a finished shard waits for a second try, as long as nothing in it has changed."""
        verbs = [(task.lemma, task.edits.version) for task in shard.verbs]
        return run.scratch / f"verbs-{digest(registered, nouns, verbs)}"

    writer = VerbWriter(run.connection, run.id)
    count = sum(len(shard.verbs) for shard in shards)
    with run.progress.bar("Inducing senses", count, "verbs") as bar:
        for _, verbs in map_in_order(induce_shard, shards, len(shards) > 2, receipt):
            writer.write(verbs)
            bar.update(len(verbs))
    return writer.written
