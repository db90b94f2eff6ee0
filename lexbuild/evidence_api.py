"""The methods of `Lexicon` that read the evidence of the whole corpus."""

from typing import TYPE_CHECKING, Any

from lexbuild.store.collocates import unindexed_published_build
from lexbuild.store.database import Database

if TYPE_CHECKING:
    from lexbuild.lookup.found_lines import FoundLine
    from lexbuild.model.sketch import Sketch

_ALL_LINES = 10**9


class EvidenceMethods:
    @property
    def database(self) -> Database:
        raise NotImplementedError

    def sketch(
        self,
        lemma: str,
        other: str | None = None,
        *,
        pos: str | None = None,
        sense: int | None = None,
        other_sense: int | None = None,
        limit: int = 15,
    ) -> list["Sketch"]:
        """The word sketch of a lemma or of a sense, or two of them with their words aligned."""
        from lexbuild.lookup.sketches import sketch_words

        with self.database.snapshot() as connection:
            return sketch_words(
                connection, lemma, other, pos=pos, sense=sense, other_sense=other_sense, limit=limit
            )

    def concordance(
        self, lemma: str, where: str = "", *, pos: str | None = None, **filters: Any
    ) -> list["FoundLine"]:
        """All the lines that meet conditions such as `obj=porte; no obl:à`, and these filters."""
        from lexbuild.lookup.found_lines import find_lines
        from lexbuild.store.line_filters import LineFilters

        typed = LineFilters(where=where, **filters)
        with self.database.snapshot() as connection:
            return find_lines(connection, lemma, pos, typed, size=_ALL_LINES).items


def with_indexed_lines(database: Database) -> Database:
    """A lexicon that an earlier version built gets the index of its lines when it is opened."""
    with database.snapshot() as connection:
        is_unindexed = unindexed_published_build(connection) is not None
    if is_unindexed:
        from lexbuild.pipeline.line_index import index_old_build

        index_old_build(database)
    return database
