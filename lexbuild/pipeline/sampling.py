"""Choose the entries, and the occurrences that the encoder will see.

A lemma's sample is its occurrences with the lowest sentence ids. Ids are hashes, so the sample is
random, new text disturbs it little, and lemmas tend to choose the same sentences.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from lexbuild.errors import LexbuildError
from lexbuild.languages import Language
from lexbuild.model.headword import NOUN, VERB, Headword, PartOfSpeech
from lexbuild.model.vectors import Occurrences
from lexbuild.pipeline.noun_types import seeds_to_sample
from lexbuild.pipeline.steering import read_all_edits
from lexbuild.settings import Settings
from lexbuild.store.builds import published_deep_samples
from lexbuild.store.samples import count_forms, occurrences_in_samples
from lexbuild.store.yardsticks import expected_entries

# One occurrence is all that a small corpus may have; in a large one it is usually a mistake.
_MIN_FREQUENCY_BY_OCCURRENCES = ((1_000_000, 5), (100_000, 3), (10_000, 2), (0, 1))
_MOST_OCCURRENCES_OF_A_VERB = 1000


class Plan(NamedTuple):
    entries: list[Headword]
    frequencies: dict[Headword, int]
    """Of every lemma in the corpus, entry or not."""
    words: list[Headword]
    """The lemmas that are words, and not debris."""
    verbs: dict[str, Occurrences]
    nouns: dict[str, Occurrences]
    """Also those without an entry, which fill slots all the same."""
    deep_samples: dict[str, int]
    """The sample's size for each lemma that is sampled as a headword."""


def plan_build(
    connection: Connection, settings: Settings, language: Language, encoder_key: str
) -> Plan:
    """The plan of a build, which also samples the seeds and the entries that editors work on."""
    seeds = seeds_to_sample(settings, language, encoder_key)
    return make_plan(connection, settings, language, seeds, _curated_entries(connection))


def still_holds(connection: Connection, plan: Plan, settings: Settings) -> bool:
    """Whether a plan made for this very corpus and these settings would be made again today."""
    curated = _curated_entries(connection)
    chosen = _choose_entries(connection, settings, plan.frequencies, plan.words, curated)
    return chosen == (plan.entries, plan.deep_samples)


def _curated_entries(connection: Connection) -> set[Headword]:
    return {entry for entry, edits in read_all_edits(connection).items() if not edits.hidden}


def make_plan(
    connection: Connection,
    settings: Settings,
    language: Language,
    seeds: Collection[str],
    curated: Collection[Headword] = (),
) -> Plan:
    """`seeds` are nouns to sample even if they get no entry. `curated` get one whatever the
    settings say, as long as the corpus has them."""
    frequencies, words = _count_lemmas(connection, language)
    if not frequencies:
        raise LexbuildError(
            "There is no verb or noun to build from.", at_prompt="Run: lexbuild corpus add PATH"
        )
    entries, deep_samples = _choose_entries(connection, settings, frequencies, words, curated)
    evidence = _sample(connection, settings, entries, seeds, deep_samples)
    return Plan(
        entries=entries,
        frequencies=frequencies,
        words=words,
        verbs={lemma: found for (lemma, pos), found in evidence.items() if pos == VERB},
        nouns={lemma: found for (lemma, pos), found in evidence.items() if pos == NOUN},
        deep_samples=deep_samples,
    )


def usual_sample_size(pos: PartOfSpeech, settings: Settings) -> int:
    return settings.verb_sample if pos == VERB else settings.noun_sample


def occurrences_to_encode(
    pos: PartOfSpeech, spans: Sequence[Sequence[int]], sample_size: int
) -> Occurrences:
    """Of a lemma's occurrences in the chosen sentences, in order, those that a build works on."""
    if pos == VERB:
        spans = spans[: max(sample_size, _MOST_OCCURRENCES_OF_A_VERB)]
    return Occurrences.of(spans, pos, sampled=sample_size)


def _count_lemmas(
    connection: Connection, language: Language
) -> tuple[dict[Headword, int], list[Headword]]:
    """Every lemma's frequency, and the lemmas that are words."""
    frequencies, words = {}, []
    for headword, forms in count_forms(connection):
        frequencies[headword] = sum(forms.values())
        if language.is_headword(headword.lemma, headword.pos, forms):
            words.append(headword)
    return frequencies, words


def _choose_entries(
    connection: Connection,
    settings: Settings,
    frequencies: dict[Headword, int],
    words: list[Headword],
    curated: Collection[Headword],
) -> tuple[list[Headword], dict[str, int]]:
    """The entries in order, and the sizes of the deep samples."""
    if settings.headwords:
        chosen, deep_samples = _headwords_and_the_rest(connection, words, frequencies, settings)
    else:
        chosen, deep_samples = _frequent_words(words, frequencies, settings), {}
    entries = [word for word in frequencies if word in chosen or word in curated]
    return entries, deep_samples


def _headwords_and_the_rest(
    connection: Connection,
    words: list[Headword],
    frequencies: dict[Headword, int],
    settings: Settings,
) -> tuple[set[Headword], dict[str, int]]:
    """The entries, and the sizes of the deep samples. Earlier headwords keep their depth."""
    listed = settings.headwords or ()
    wanted = {lemma.casefold() for lemma in listed}
    attested = {word for word in words if frequencies[word] >= settings.min_frequency}
    headwords = {word for word in attested if word.lemma.casefold() in wanted}
    if not headwords:
        raise LexbuildError(
            f"None of the headwords ({listed[0]}…) is a verb or noun of the corpus."
        )
    deep_samples = {word.lemma: settings.headword_sample for word in sorted(headwords)}
    if settings.headwords_only:
        return headwords, deep_samples
    rest = attested & expected_entries(connection)
    return headwords | rest, published_deep_samples(connection) | deep_samples


def _frequent_words(
    words: list[Headword], frequencies: dict[Headword, int], settings: Settings
) -> set[Headword]:
    total = sum(frequencies.values())
    automatic = next(least for size, least in _MIN_FREQUENCY_BY_OCCURRENCES if total >= size)
    least = settings.min_frequency or automatic
    frequent = {word for word in words if frequencies[word] >= least}
    if not frequent:
        raise LexbuildError(f"No verb or noun has the {least:,} occurrences that an entry needs.")
    return frequent


def _sample(
    connection: Connection,
    settings: Settings,
    entries: Sequence[Headword],
    seeds: Collection[str],
    deep_samples: dict[str, int],
) -> dict[Headword, Occurrences]:
    usual_sizes = {Headword(seed, NOUN): settings.noun_sample for seed in seeds}
    for entry in entries:
        usual_sizes[entry] = usual_sample_size(entry.pos, settings)
    deep_sizes = {word: deep_samples[word.lemma] for word in entries if word.lemma in deep_samples}
    evidence = _draw(connection, usual_sizes | deep_sizes)
    other_verbs = [word for word in entries if word.pos == VERB and word not in deep_sizes]
    if deep_sizes and other_verbs:
        # What comes along in the headwords' sentences must not reshape the other verbs' senses.
        usual_evidence = _draw(connection, usual_sizes)
        evidence.update({verb: usual_evidence[verb] for verb in other_verbs})
    return evidence


def _draw(connection: Connection, sizes: dict[Headword, int]) -> dict[Headword, Occurrences]:
    """Each lemma's sample, and the occurrences that come along in the others' sentences."""
    evidence = {}
    for headword, spans in occurrences_in_samples(connection, sizes):
        size = sizes.get(headword, 0)
        if size or headword.pos == NOUN:
            evidence[headword] = occurrences_to_encode(headword.pos, spans, size)
    return evidence
