"""`Lexicon.dictionaries`. Each method imports what it needs, so that a lookup stays quick."""

from pathlib import Path
from typing import TYPE_CHECKING

from lexbuild.files import PathLike
from lexbuild.lookup.dictionary_gaps import find_gaps, why_unlinked
from lexbuild.model.dictionaries import Dictionary, Gap, OutsideSense, SenseLink
from lexbuild.model.typed_text import one_line
from lexbuild.store.database import Database
from lexbuild.store.dictionaries import list_dictionaries, senses_by_dictionary
from lexbuild.store.sense_links import read_links

if TYPE_CHECKING:
    from lexbuild.pipeline.dictionaries import AddedDictionary
    from lexbuild.progress import Progress


class Dictionaries:
    """Other people's dictionaries, kept for reference. They change no sense."""

    def __init__(self, database: Database, progress: "Progress") -> None:
        self.database = database
        self.progress = progress

    def add(
        self,
        path: PathLike,
        name: str,
        *,
        title: str | None = None,
        licence: str | None = None,
        lang: str | None = None,
        encoding: str = "utf-8",
        replace: bool = False,
    ) -> "AddedDictionary":
        """Keep a file's verbs, and link the lexicon's senses to them. Bad rows are left out."""
        from lexbuild.pipeline.dictionaries import add_dictionary

        return add_dictionary(
            self.database,
            Path(path).expanduser(),
            name,
            title=title,
            licence=licence,
            lang=lang,
            encoding=encoding,
            replace=replace,
            progress=self.progress,
        )

    def remove(self, name: str) -> None:
        from lexbuild.pipeline.dictionaries import remove_dictionary

        remove_dictionary(self.database, one_line(name))

    def senses(self, lemma: str) -> dict[str, list[OutsideSense]]:
        """A verb's senses in each dictionary that has it."""
        with self.database.snapshot() as connection:
            return senses_by_dictionary(connection, one_line(lemma))

    def links(self, lemma: str, release: str | None = None) -> dict[int, list[SenseLink]]:
        """The links of a verb's senses, by sense id."""
        with self.database.snapshot(release) as connection:
            return read_links(connection, one_line(lemma))

    def compare(self, name: str, kind: str | None = None) -> list[Gap]:
        """What only the corpus has, then what only the dictionary has, best evidence first."""
        with self.database.snapshot() as connection:
            return find_gaps(connection, one_line(name), kind)

    def why_unlinked(self, name: str) -> str | None:
        """None if the lexicon's senses have been compared with its glosses and examples."""
        with self.database.snapshot() as connection:
            return why_unlinked(connection, one_line(name))

    def list(self) -> list[Dictionary]:
        with self.database.snapshot() as connection:
            return list_dictionaries(connection)
