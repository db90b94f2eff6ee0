"""Work out the guesses of a redistribution, which is the one change that takes vectors."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from lexbuild.curation.naming import entry_of_verb
from lexbuild.model.changes import Change, Redistribute
from lexbuild.store.builds import require_published

if TYPE_CHECKING:
    from lexbuild.tagging.model import PublishedModel

ModelLoader = Callable[[Connection], "PublishedModel"]


def with_guesses(
    connection: Connection, wanted: Iterable[Change], load_model: ModelLoader
) -> Iterator[Change]:
    """Each is worked out when its turn comes, so it learns from the changes before it."""
    for change in wanted:
        yield _guess(connection, change, load_model) if isinstance(change, Redistribute) else change


def _guess(connection: Connection, change: Redistribute, load_model: ModelLoader) -> Redistribute:
    from lexbuild.tagging.teaching import TaughtVerb  # Other decisions need not wait for NumPy.

    lemma = entry_of_verb(connection, require_published(connection).id, change.lemma).lemma
    return TaughtVerb(connection, load_model(connection), lemma).redistribution()
