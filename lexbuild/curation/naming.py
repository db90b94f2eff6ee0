"""Find what an editor names: an entry, a sense or an occurrence."""

import re
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection

from lexbuild.corpus.catalogue import choose_language
from lexbuild.curation.open_entry import OpenEntry
from lexbuild.errors import LexbuildError
from lexbuild.languages import load_language
from lexbuild.model.headword import VERB, Headword
from lexbuild.model.sentence import Occurrence
from lexbuild.model.typed_text import one_line, parse_occurrence
from lexbuild.store import headwords
from lexbuild.store.registry import current_sense, is_verb_absent
from lexbuild.store.verb_lines import verb_written_as


def verb_lemma(connection: Connection, build_id: int | None, typed: str) -> str:
    """The verb that an editor means by *Voir* or *se souvenir*. It may be a new one."""
    typed = one_line(typed)
    for spelling in (typed, typed.lower()):
        lemma = verb_written_as(connection, build_id, spelling)
        if lemma is not None:
            return lemma
    return _without_reflexive_pronoun(typed.lower(), choose_language(connection, None))


def _without_reflexive_pronoun(headword: str, language_code: str) -> str:
    """Dictionaries write *s'évanouir* where the lexicon has *évanouir*."""
    verb = re.split("[ ']", headword, maxsplit=1)[-1]
    is_pronominal = load_language(language_code).cite(verb, pronominal=True) == headword
    return verb if is_pronominal else headword


def entry_of_verb(connection: Connection, build_id: int | None, typed: str) -> Headword:
    """A verb that the lexicon has."""
    lemma = verb_lemma(connection, build_id, typed)
    return headwords.find_headword(connection, build_id, lemma, VERB)


def entry_of_sense(connection: Connection, sense: int) -> Headword:
    lemma = headwords.verb_of_sense(connection, sense)
    if lemma is None:
        raise LexbuildError(
            f"There is no sense {sense}.", at_prompt="For a verb's ids, run: lexbuild show LEMMA"
        )
    return Headword(lemma, VERB)


def entry_of_occurrence(connection: Connection, build_id: int | None, name: str) -> Headword:
    lemma = headwords.verb_of_occurrence(connection, build_id, parse_occurrence(name))
    if lemma is None:
        raise LexbuildError(f"The corpus has no occurrence {name} of a verb.")
    return Headword(lemma, VERB)


def find_sense(entry: OpenEntry, sense: int) -> int:
    """One of the entry's present senses. An id that was merged away stands for its successor."""
    owner = entry_of_sense(entry.connection, sense).lemma
    if owner != entry.lemma:
        raise LexbuildError(f"Sense {sense} is one of {owner}, not of {entry.lemma}.")
    if entry.edits.resolve(sense) in entry.senses:
        return entry.edits.resolve(sense)

    successor = current_sense(entry.connection, sense)  # It follows builds' merges too.
    if successor is not None and entry.edits.resolve(successor) in entry.senses:
        return entry.edits.resolve(successor)
    if is_verb_absent(entry.connection, sense):
        raise LexbuildError(
            f"Sense {sense} is one of {owner}, which is not in the lexicon at present. "
            "The id is kept, and works again once a build has that verb."
        )
    raise LexbuildError(
        f"{owner} no longer has the sense {sense}.",
        at_prompt=f"Run: lexbuild show {owner}",
        on_page="Open the entry again.",
    )


def find_distinct_senses(entry: OpenEntry, senses: Sequence[int]) -> list[int]:
    found = [find_sense(entry, sense) for sense in senses]
    for sense in found:
        if found.count(sense) > 1:
            raise LexbuildError(f"Two of these ids are the same sense, {sense}.")
    return found


def find_occurrence(entry: OpenEntry, name: str, even_excluded: bool = False) -> Occurrence:
    """One of the verb's occurrences, by its id."""
    occurrence = parse_occurrence(name)
    edits = entry.edits
    is_decided = occurrence in edits.corrections or occurrence in edits.placed
    if not is_decided and not _is_encoded(entry, occurrence):
        owner = entry_of_occurrence(entry.connection, entry.build_id, occurrence.id).lemma
        if owner != entry.lemma:
            raise LexbuildError(f"{occurrence.id} is a use of {owner}, not of {entry.lemma}.")
    if edits.excludes(occurrence) and not even_excluded:
        raise LexbuildError(f"{occurrence.id} has been marked as no use of the verb {entry.lemma}.")
    return occurrence


def find_occurrences(entry: OpenEntry, names: Iterable[str]) -> list[Occurrence]:
    """In the order given, each once."""
    return list(dict.fromkeys(find_occurrence(entry, name) for name in names))


def _is_encoded(entry: OpenEntry, occurrence: Occurrence) -> bool:
    line = entry.lines.get(occurrence)
    return line is not None and line.sense_id is not None
