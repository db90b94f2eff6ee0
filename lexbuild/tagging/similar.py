"""Find the contexts nearest to a marked word, or to an occurrence of the corpus."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection

from lexbuild.corpus.analysis import Analyser
from lexbuild.errors import LexbuildError
from lexbuild.methods.neighbours.index import search
from lexbuild.methods.senses.space import Space
from lexbuild.model.headword import HEADWORD_POS, PartOfSpeech
from lexbuild.model.sentence import NO_SYNTAX, Occurrence, Sentence, Token
from lexbuild.model.vectors import Spans, Vectors, occurrence_keys
from lexbuild.store.similar_contexts import cite_occurrences, usual_headword
from lexbuild.tagging import context_index
from lexbuild.tagging.marked_words import TokenInSentence, find_occurrence, read_mark
from lexbuild.tagging.model import PublishedModel

# The index's distances are approximate: take more than asked, and rank them exactly.
_OVERSAMPLING = 3


@dataclass(frozen=True)
class Neighbour:
    occurrence_id: str
    lemma: str
    sense_id: int | None
    label: str | None
    distance: float
    """1 minus the cosine."""
    left_context: str
    keyword: str
    right_context: str
    corpus: str
    document: str


def find_similar(
    connection: Connection,
    model: PublishedModel,
    query: str,
    limit: int,
    all_lemmas: bool,
    parser: str | None,
) -> list[Neighbour]:
    """Within the word's lemma, unless `all_lemmas` or the lexicon does not have it."""
    if limit < 1:
        raise LexbuildError("The number of contexts must be 1 or more.")
    asked = Occurrence.from_id(query.strip())
    if asked:
        sentence, token = find_occurrence(connection, asked)
    else:
        sentence, token = _find_marked(connection, model, query, parser)
    pos = PartOfSpeech(token.pos)
    space = model.spaces[pos]
    if space is None:
        raise LexbuildError(f"The lexicon has no {pos.lower()} to compare {token.form!r} with.")
    vectors = model.vectors_of([Sentence(sentence.text, [token])], places=[(0, 0)])
    [point] = space.project(vectors)

    wanted = _OVERSAMPLING * (limit + 1)  # One more, since an occurrence finds itself.
    candidates = np.empty((0, 3), np.int64)
    if not all_lemmas:
        candidates = context_index.encoded_contexts(
            connection, model.build.id, pos, model.vectors, token.lemma
        )
    if not len(candidates):
        candidates = _search_index(connection, model, pos, space, point, wanted)

    distances = 1 - space.project(model.vectors.read(occurrence_keys(candidates, pos))) @ point
    nearest = {}
    for row in np.argsort(distances, kind="stable")[:wanted]:
        occurrence = Occurrence._make(candidates[row].tolist())
        if occurrence != asked:
            nearest[occurrence] = max(0.0, float(distances[row]))
    return _describe(connection, model.build.id, pos, nearest)[:limit]


def _find_marked(
    connection: Connection, model: PublishedModel, query: str, parser: str | None
) -> TokenInSentence:
    """The verb in a query's brackets, or else the noun."""
    mark = read_mark(query)
    sentence = Sentence(mark.text, tokens=[])
    analyser = Analyser(model.language.code, parser)
    if analyser.parser:
        [parsed] = analyser.parse([sentence])
        for pos in HEADWORD_POS:
            for token in parsed.tokens:
                if token.pos == pos and mark.covers(token):
                    return TokenInSentence(Sentence(mark.text, parsed.tokens), token)

    # There is no parser, or it took the word for something else: go by what the corpus has.
    form = mark.text[mark.start : mark.end]
    headword = usual_headword(connection, [form, form.lower()])
    if headword is None:
        raise LexbuildError(f"{form!r} is not known as a verb or a noun.")
    token = Token(
        start=mark.start,
        end=mark.end,
        form=form,
        lemma=headword.lemma,
        pos=headword.pos,
        feats="_",
        head=-1,
        relation=NO_SYNTAX,
    )
    return TokenInSentence(sentence, token)


def _search_index(
    connection: Connection,
    model: PublishedModel,
    pos: PartOfSpeech,
    space: Space,
    point: Vectors,
    count: int,
) -> Spans:
    """The contexts of any lemma that are near a point. A lost index is made again."""
    path = context_index.index_path(model.home, model.build.token, pos)
    index = model.indexes.get(pos) or context_index.read_index(path)
    if index is None:
        spans = context_index.encoded_contexts(connection, model.build.id, pos, model.vectors)
        if len(spans):
            context_index.write_index(path, pos, spans, model.vectors, space)
            index = context_index.read_index(path)
    if index is not None:
        model.indexes[pos] = index
        spans = index.spans[search(index.index, point, count)]
        if model.vectors.contains(occurrence_keys(spans, pos)).all():
            return spans
    raise LexbuildError(
        f"{model.home.path} lacks the lexicon's vectors.",
        at_prompt="Run: lexbuild build",
        on_page="Rebuild it from the page Builds.",
    )


def _describe(
    connection: Connection, build_id: int, pos: PartOfSpeech, distances: dict[Occurrence, float]
) -> list[Neighbour]:
    neighbours = []
    for cited in cite_occurrences(connection, build_id, pos, distances):
        occurrence = cited.occurrence
        neighbour = Neighbour(
            occurrence_id=occurrence.id,
            lemma=cited.lemma,
            sense_id=cited.sense_id,
            label=cited.label,
            distance=distances[occurrence],
            left_context=cited.text[: occurrence.start],
            keyword=cited.text[occurrence.start : occurrence.end],
            right_context=cited.text[occurrence.end :],
            corpus=cited.corpus,
            document=cited.document,
        )
        neighbours.append(neighbour)
    return sorted(neighbours, key=lambda neighbour: (neighbour.distance, neighbour.occurrence_id))
