"""Add and remove outside dictionaries, and link the published lexicon to them at once."""

from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from lexbuild.corpus.catalogue import choose_language
from lexbuild.errors import LexbuildError
from lexbuild.exchange.dictionaries import read_dictionary
from lexbuild.home import Home
from lexbuild.languages import load_language
from lexbuild.methods.encoding.tuned import is_tuned
from lexbuild.model.dictionaries import BadRow, Dictionary
from lexbuild.model.typed_text import one_line
from lexbuild.names import check_name
from lexbuild.pipeline.dictionary_links import (
    CachedVectors,
    encode_dictionaries,
    fit_dictionaries,
    link_verbs,
)
from lexbuild.pipeline.steering import read_all_edits
from lexbuild.progress import Progress
from lexbuild.store import dictionaries as stored
from lexbuild.store.builds import find_published
from lexbuild.store.database import Database
from lexbuild.store.decisions import lock_decisions
from lexbuild.store.sense_links import unfitted_dictionaries, verbs_of_build
from lexbuild.tagging.model import PublishedModel
from lexbuild.tagging.vector_cache import open_store


class AddedDictionary(NamedTuple):
    dictionary: Dictionary
    bad_rows: list[BadRow]
    """What was left out."""


def add_dictionary(
    database: Database,
    path: Path,
    name: str,
    *,
    title: str | None,
    licence: str | None,
    lang: str | None,
    encoding: str,
    replace: bool,
    progress: Progress,
) -> AddedDictionary:
    check_name(name, of="a dictionary")
    name = one_line(name)
    with database.writer() as connection:
        if name in stored.dictionary_names(connection) and not replace:
            raise LexbuildError(
                f"There is a dictionary {name!r} already. Give another name, or --replace."
            )
        language = load_language(choose_language(connection, lang))
        verbs = stored.verbs_by_search_key(connection)
        contents = read_dictionary(path, encoding, language, verbs, progress)
        lock_decisions(connection)
        stored.delete_dictionary(connection, name)
        stored.write_dictionary(
            connection,
            name,
            contents.senses,
            title=one_line(title or contents.title or "") or name,
            licence=one_line(licence or contents.licence or "") or None,
            format=contents.format,
        )
        added = stored.require_dictionary(connection, name)
        connection.commit()
        link_published(connection, database.home, progress)
    return AddedDictionary(added, contents.bad_rows)


def remove_dictionary(database: Database, name: str) -> None:
    """Decisions about its links stay in the log, and apply again if it comes back."""
    with database.writer() as connection:
        lock_decisions(connection)
        stored.delete_dictionary(connection, stored.require_dictionary(connection, name).name)
        connection.commit()


def link_published(connection: Connection, home: Home, progress: Progress) -> None:
    """Link the published build to the dictionaries that came after it. The caller is the writer."""
    build = find_published(connection)
    names = unfitted_dictionaries(connection, build.id) if build else []
    if build is None or not names:
        return
    model = PublishedModel(home, connection, build)
    verbs = verbs_of_build(connection, build.id)
    try:
        vectors = None
        if is_tuned(build.encoder):
            vectors = _encode(connection, model, names, verbs, progress)
        fitted = fit_dictionaries(
            connection, build.id, names, verbs, vectors, model.language, progress
        )
    except LexbuildError as error:
        # The encoder has changed, or the lines have no vectors, as after a restore.
        connection.rollback()
        progress.say(f"{error} The next build will link the senses to {', '.join(names)}.")
        return
    lock_decisions(connection)
    link_verbs(connection, build.id, fitted, read_all_edits(connection))
    connection.commit()


def _encode(
    connection: Connection,
    model: PublishedModel,
    names: list[str],
    verbs: list[str],
    progress: Progress,
) -> CachedVectors:
    home, encoder = model.home, model.encoder
    encode_dictionaries(connection, home, encoder, names, verbs, model.language, progress)
    texts = open_store(connection, home.folder("vectors"), encoder.key)
    return CachedVectors(lines=model.vectors, texts=texts)
