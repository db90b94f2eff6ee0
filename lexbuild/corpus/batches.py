"""Cut corpus files into batches, and analyse a batch into the rows that are stored."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lexbuild.corpus.analysis import Analyser, Annotation, SetAside
from lexbuild.corpus.sources import Passage, read_passages
from lexbuild.errors import LexbuildError
from lexbuild.files import read_lines
from lexbuild.languages import Language, load_language
from lexbuild.parallel import batched
from lexbuild.sentence import HEADWORD_POS, sentence_id

_BATCH_SENTENCES = 500
_LONGEST_LEMMA = 100
_WORDS_TO_JUDGE_LANGUAGE = 300
_LEAST_SHARE_OF_COMMON_WORDS = 0.04

OccurrenceRow = tuple[int, int, int, str, str, str]


class Batch(NamedTuple):
    path: Path
    passages: list[Passage]
    position: int
    """How many bytes of the file had been read."""
    known: frozenset[int] = frozenset()
    """The ids of raw sentences that are stored already, and need no parsing."""
    last: bool = False
    refusal: str | None = None


class Prepared(NamedTuple):
    id: int
    text: str
    tokens: str
    annotation: Annotation
    occurrences: list[OccurrenceRow]


class Known(NamedTuple):
    id: int
    text: str


def read_batches(path: Path, language_code: str, encoding: str) -> Iterator[Batch]:
    """A file's batches. The last one is empty, and says why if the file cannot be used."""
    language = load_language(language_code)
    positions = [0]

    def remember(position: int) -> None:
        positions[0] = position

    refusal = None
    try:
        passages = read_passages(path, read_lines(path, encoding, remember), language)
        for number, batch in enumerate(batched(passages, _BATCH_SENTENCES)):
            if number == 0:
                _check_language(path, batch, language)
            yield Batch(path, batch, positions[0])
    except LexbuildError as error:
        refusal = str(error)
    yield Batch(path, [], positions[0], last=True, refusal=refusal)


def _check_language(path: Path, passages: list[Passage], language: Language) -> None:
    words = [word.lower() for passage in passages for word in passage.words()]
    if not language.common_words or len(words) < _WORDS_TO_JUDGE_LANGUAGE:
        return
    common = sum(word in language.common_words for word in words)
    if common < _LEAST_SHARE_OF_COMMON_WORDS * len(words):
        raise LexbuildError(
            f"{path} does not read like the language {language.code!r}. A lexicon has one "
            "language: for another, give --lang, and a LEXBUILD_HOME of its own."
        )


def prepare(analyser: Analyser, batch: Batch) -> list[Prepared | Known | SetAside]:
    """One result per passage."""
    results: list[Prepared | Known | SetAside | None] = []
    for passage in batch.passages:
        raw = passage.content if isinstance(passage.content, str) else None
        known = raw is not None and sentence_id(raw) in batch.known
        results.append(Known(sentence_id(raw), raw) if raw and known else None)
    places = [place for place, result in enumerate(results) if result is None]
    for place, analysed in zip(places, analyser([batch.passages[n] for n in places]), strict=True):
        if isinstance(analysed, SetAside):
            results[place] = analysed
            continue
        sentence, identity = analysed.sentence, analysed.sentence.id
        words = {
            (token.start, token.end, token.pos): token
            for token in sentence.tokens
            if token.pos in HEADWORD_POS and 0 < len(token.lemma) <= _LONGEST_LEMMA
        }
        occurrences = [
            (identity, word.start, word.end, word.lemma, word.pos, word.form)
            for word in words.values()
        ]
        tokens = sentence.packed_tokens()
        results[place] = Prepared(identity, sentence.text, tokens, analysed.annotation, occurrences)
    return [result for result in results if result is not None]
