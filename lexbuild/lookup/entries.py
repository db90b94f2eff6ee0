"""Find the entries of a word that a user typed."""

from difflib import get_close_matches

from sqlalchemy import Connection

from lexbuild.errors import LexbuildError
from lexbuild.languages import load_language
from lexbuild.lookup.inflection import possible_headwords
from lexbuild.model.entry import Entry, Verb
from lexbuild.model.sentence import normalise, search_key
from lexbuild.store import headwords
from lexbuild.store.builds import require_published
from lexbuild.store.entries import read_entries

_SUGGESTIONS = 5


def look_up(connection: Connection, word: str) -> list[Entry]:
    """A lemma's entries; failing that, those spelt alike, or those that it is a form of."""
    word = normalise(word).encode(errors="replace").decode()
    entries = read_entries(connection, [word])
    if not entries:
        entries = read_entries(connection, headwords.lemmas_spelt_like(connection, word))
    if entries:
        return entries

    if headwords.is_hidden(connection, word):
        raise LexbuildError(
            f"An editor has hidden {word!r}.", at_prompt=f"Run: lexbuild entry unhide {word}"
        )
    entries = _entries_of_form(connection, word)
    if entries:
        return entries

    message = f"The lexicon has no entry {word!r}."
    lemmas = headwords.lemmas_by_search_key(connection)
    near_keys = get_close_matches(search_key(word), lemmas, _SUGGESTIONS)
    if near_keys:
        message += f" Did you mean {', '.join(lemmas[key] for key in near_keys)}?"
    raise LexbuildError(message)


def look_up_verb(connection: Connection, word: str) -> Verb:
    """The verb that a word is, or is a form of, even if the word is a noun too."""
    for entry in [*look_up(connection, word), *_entries_of_form(connection, normalise(word))]:
        if isinstance(entry, Verb):
            return entry
    raise LexbuildError(f"The lexicon has no verb {word!r}.")


def _entries_of_form(connection: Connection, word: str) -> list[Entry]:
    language = load_language(require_published(connection).language)
    possible = possible_headwords(word.lower(), language)
    entries = read_entries(connection, [headword.lemma for headword in possible])
    return [entry for entry in entries if entry.headword in possible]
