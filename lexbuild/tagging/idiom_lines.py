"""Find the lines of editors' idioms among all those of a build."""

import json

from sqlalchemy import Connection

from lexbuild.drafting.edits import Edits
from lexbuild.drafting.idiom_edits import IdiomEdits
from lexbuild.drafting.idioms import IdiomReader, merge_searches
from lexbuild.languages import Language
from lexbuild.model.analysis import Analysis
from lexbuild.model.evidence import IdiomLine
from lexbuild.model.sentence import Occurrence
from lexbuild.parallel import batched
from lexbuild.store import idioms
from lexbuild.store.evidence import read_lines, read_noun_types, read_valency
from lexbuild.store.sentences import read_sentences

_LINES_AT_ONCE = 2000


def find_idiom_lines(
    connection: Connection, build_id: int, edits: Edits, language: Language
) -> dict[Occurrence, IdiomLine]:
    """A search that is new to the build is made now, and stored.

    So this writes nothing for decisions that the build's entries already show.
    """
    found = {}
    for idiom in edits.idioms.values():
        is_rejected = edits.is_rejected(idiom.sense)
        sought = _describe_search(idiom, is_rejected)
        lines = idioms.read_search(connection, build_id, edits.lemma, sought)
        if lines is None:
            reader = IdiomReader(idiom, read_valency(connection, build_id, edits.lemma), language)
            search = _lines_given_back if is_rejected else _lines_within
            lines = search(connection, build_id, reader)
            idioms.write_search(connection, build_id, edits.lemma, sought, lines)
        found[idiom.sense] = lines
    return merge_searches(edits, found)


def _describe_search(idiom: IdiomEdits, is_rejected: bool) -> str:
    sought = {"form": idiom.form, "induced_form": idiom.induced_form, "rejected": is_rejected}
    return json.dumps(sought, ensure_ascii=False)


def _lines_within(
    connection: Connection, build_id: int, reader: IdiomReader
) -> dict[Occurrence, Analysis]:
    lemma = reader.valency.lemma
    candidates = idioms.lines_of_induced_idioms(connection, build_id, lemma, reader.idiom.names)
    if reader.wording is not None:
        words = reader.wording.telling_spellings
        candidates += idioms.lines_with_any_word(connection, build_id, lemma, words)

    found = {}
    for batch in batched(sorted(set(candidates)), _LINES_AT_ONCE):
        lines = read_lines(connection, build_id, lemma, batch, with_encoded=False)
        sentences = read_sentences(connection, {occurrence.sentence_id for occurrence in batch})
        for occurrence, line in lines.items():
            within = reader.within(occurrence, sentences.get(occurrence.sentence_id), line.analysis)
            if within is not None:
                found[occurrence] = within
    return found


def _lines_given_back(
    connection: Connection, build_id: int, reader: IdiomReader
) -> dict[Occurrence, Analysis]:
    """Those that the build gave to a rejected idiom, as the plain verb reads them."""
    lemma = reader.valency.lemma
    induced = idioms.lines_of_induced_idioms(connection, build_id, lemma, reader.idiom.names)
    found = {}
    for batch in batched(induced, _LINES_AT_ONCE):
        sentences = read_sentences(connection, {occurrence.sentence_id for occurrence in batch})
        words = {token.lemma for sentence in sentences.values() for token in sentence.tokens}
        noun_types = read_noun_types(connection, build_id, words)
        for occurrence in batch:
            sentence = sentences.get(occurrence.sentence_id)
            found[occurrence] = (
                reader.without(occurrence, sentence, noun_types) if sentence else Analysis()
            )
    return found
