"""The verb stage: share the verbs out among workers, and hand what they induce to the writer."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from lexbuild.digests import digest
from lexbuild.drafting.edits import Edits
from lexbuild.methods.senses.space import Space
from lexbuild.model.evidence import LemmaCount
from lexbuild.model.headword import NOUN, VERB, Headword
from lexbuild.parallel import map_in_order
from lexbuild.pipeline.clauses import file_clauses
from lexbuild.pipeline.noun_types import NounTypes
from lexbuild.pipeline.run import Run
from lexbuild.pipeline.sharing import share
from lexbuild.pipeline.spaces import choose_verb_space
from lexbuild.pipeline.steering import EditsByEntry, with_editors_supersenses
from lexbuild.pipeline.verb_contexts import CorpusFacts
from lexbuild.pipeline.verb_shard import Shard, ShardInputs, VerbTask, induce_shard
from lexbuild.pipeline.verb_writer import VerbWriter
from lexbuild.store.builds import last_publication
from lexbuild.tagging.spaces import save_space

_OCCURRENCES_PER_SHARD = 10_000


def describe_verbs(
    run: Run, counts: Mapping[Headword, LemmaCount], noun_types: NounTypes, edited: EditsByEntry
) -> int:
    """Returns the number of senses."""
    if not run.plan.verbs:
        return 0
    shards = _prepare_shards(run, counts, noun_types, edited)
    # A shard's ids come from the registry, which each publication changes.
    registered = str(last_publication(run.connection))
    nouns = sorted((entry, edits.version) for entry, edits in edited.items() if entry.pos == NOUN)

    def receipt(shard: Shard) -> Path:
        """Where a finished shard waits for a second try, as long as nothing in it has changed."""
        verbs = [(task.lemma, task.edits.version) for task in shard.verbs]
        return run.scratch / f"verbs-{digest(registered, nouns, verbs)}"

    writer = VerbWriter(run.connection, run.id)
    with run.progress.bar("Inducing senses", len(run.plan.verbs), "verbs") as bar:
        for _, verbs in map_in_order(induce_shard, shards, len(shards) > 2, receipt):
            writer.write(verbs)
            bar.update(len(verbs))
    writer.finish(run.language.code, run.encoder_key)
    return len(writer.profiles)


def _prepare_shards(
    run: Run, counts: Mapping[Headword, LemmaCount], noun_types: NounTypes, edited: EditsByEntry
) -> list[Shard]:
    tasks = []
    shard_of = {}
    occurrences_so_far = 0
    for lemma, encoded in run.plan.verbs.items():
        headword = Headword(lemma, VERB)
        tasks.append(VerbTask(counts[headword], encoded, edited.get(headword) or Edits(lemma)))
        occurrences_so_far += counts[headword].frequency
        shard_of[lemma] = occurrences_so_far // _OCCURRENCES_PER_SHARD
    filed = file_clauses(run.connection, run.language, shard_of, run.scratch, run.progress)

    frequencies: Counter[str] = Counter()
    for headword, count in counts.items():
        frequencies[headword.lemma] += count.frequency
    corpus = CorpusFacts(
        language=run.language.code,
        vectors=run.vectors,
        space=_verb_space(run),
        background=filed.background,
        noun_types=with_editors_supersenses(noun_types, run.plan.nouns, edited),
        verbs=frozenset(one.lemma for one in counts if one.pos == VERB),
        verb_occurrences=sum(count.frequency for one, count in counts.items() if one.pos == VERB),
    )
    inputs = ShardInputs(
        url=run.connection.engine.url,
        settings=run.settings,
        corpus=corpus,
        frequencies=dict(frequencies),
    )
    shared_file = share(inputs, run.scratch)

    shards: dict[int, Shard] = {}
    for task in tasks:
        number = shard_of[task.lemma]
        if number not in shards:
            shards[number] = Shard(shared_file, verbs=[], clauses=filed.locations.get(number, []))
        shards[number].verbs.append(task)
    return list(shards.values())


def _verb_space(run: Run) -> Space:
    space = choose_verb_space(run.encoder_key, run.plan.verbs, run.vectors)
    save_space(run.connection, run.id, VERB, space)
    return space
