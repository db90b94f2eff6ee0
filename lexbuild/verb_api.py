"""`Lexicon.verbs`: what an editor reads in order to decide about a verb, and what it teaches."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from lexbuild.errors import LexbuildError
from lexbuild.files import PathLike
from lexbuild.lookup.concordance import Concordance
from lexbuild.lookup.entries import look_up_verb
from lexbuild.model.entry import Verb
from lexbuild.model.redistribution import Doubt, SenseLine
from lexbuild.model.subentries import Subentry, subentries
from lexbuild.store.concordance import ConcordanceLine
from lexbuild.store.database import Database
from lexbuild.store.line_filters import LineFilters

if TYPE_CHECKING:
    from lexbuild.pipeline.own_encoder import TrainedEncoder
    from lexbuild.progress import Progress
    from lexbuild.tagging.model import PublishedModel

_MOST_LINES = 10**9


class Verbs:
    def __init__(
        self,
        database: Database,
        progress: "Progress",
        load_model: Callable[[Connection], "PublishedModel"],
    ) -> None:
        self.database = database
        self.progress = progress
        self.load_model = load_model

    def entry(self, lemma: str) -> Verb:
        with self.database.snapshot() as connection:
            return look_up_verb(connection, lemma)

    def idioms(self, lemma: str) -> list[Subentry]:
        """Those that editors have worked on, and then those that only the build has found."""
        return subentries(self.entry(lemma))

    def lines(
        self,
        lemma: str,
        sense: int | None = None,
        containing: str = "",
        placed: bool | None = None,
        limit: int = 50,
    ) -> list[SenseLine]:
        """The random sample comes first. `placed` keeps only the editors' lines, or the guessed."""
        _check_limit(limit)
        typed = LineFilters(
            sense=sense, contains=containing, placed=placed is True, guessed=placed is False
        )
        with self.database.snapshot() as connection:
            concordance = Concordance(connection, look_up_verb(connection, lemma).headword)
            page = concordance.page(concordance.understand(typed), "sample", number=1, size=limit)
        return [_as_sense_line(line) for line in page.items]

    def quote(self, lemma: str, occurrence_ids: list[str]) -> list[SenseLine]:
        """The lines that have these ids."""
        if not occurrence_ids:
            return []
        with self.database.snapshot() as connection:
            concordance = Concordance(connection, look_up_verb(connection, lemma).headword)
            return [_as_sense_line(line) for line in concordance.named(occurrence_ids)]

    def doubts(self, lemma: str, limit: int = 10) -> list[Doubt]:
        """The unplaced lines whose senses it would teach most to know, in that order."""
        from lexbuild.tagging.teaching import TaughtVerb

        _check_limit(limit)
        with self.database.snapshot() as connection:
            lemma = look_up_verb(connection, lemma).lemma
            return TaughtVerb(connection, self.load_model(connection), lemma).doubts()[:limit]

    def train_encoder(self, output: PathLike, steps: int | None = None) -> "TrainedEncoder":
        """Train the shipped encoder further on approved senses, and write it to a new file."""
        from lexbuild.pipeline.own_encoder import train_encoder

        return train_encoder(self.database, Path(output).expanduser(), steps, self.progress)


def _check_limit(limit: int) -> None:
    if not 1 <= limit <= _MOST_LINES:
        raise LexbuildError(f"The number of lines must be from 1 to {_MOST_LINES:,}.")


def _as_sense_line(line: ConcordanceLine) -> SenseLine:
    return SenseLine(
        occurrence_id=line.occurrence.id,
        sense_id=line.sense_id,
        placed=line.placed,
        sentence=line.sentence or "",
        start=line.occurrence.start,
        end=line.occurrence.end,
    )
