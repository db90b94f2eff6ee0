"""Fit a verb's classifier on its cached vectors, for a redistribution or to find its doubts."""

from sqlalchemy import Connection

from lexbuild.drafting.lessons import Guess, guess_senses
from lexbuild.errors import LexbuildError
from lexbuild.methods.senses.teaching import describe_lines
from lexbuild.model.redistribution import Doubt, Redistribute, SenseLine
from lexbuild.model.sentence import Occurrence
from lexbuild.tagging.model import PublishedModel


class TaughtVerb:
    """A verb's lines that have a sense, with what the placed ones suggest for the others."""

    def __init__(self, connection: Connection, model: PublishedModel, lemma: str) -> None:
        self.lemma = lemma
        self.verb = model.edited_verb(connection, lemma)
        self.senses = self.verb.senses
        is_rejected = self.verb.edits.is_rejected
        occurrences = [
            one for one, sense in self.verb.outside_idioms.items() if not is_rejected(sense)
        ]
        self.has_placed_lines = any(map(self.verb.grouping.is_placed, occurrences))
        self.guesses: dict[Occurrence, Guess] = {}
        if occurrences:
            vectors = model.verb_vectors(connection, occurrences)
            points = describe_lines(vectors, [self.verb.analysis(one) for one in occurrences])
            self.guesses = guess_senses(occurrences, points, self.verb.grouping)

    def redistribution(self) -> Redistribute:
        edits = self.verb.edits
        if not self.has_placed_lines:
            raise LexbuildError(
                f"No line of {self.lemma} is placed yet, so there is nothing to learn from.",
                at_prompt=f"Place some with sense move, or run: lexbuild sense teach {self.lemma}",
                on_page="Move some lines to their senses first, or choose Teach.",
            )
        # A line that cannot move keeps its earlier guess, in case what holds it is undone.
        guessed = edits.guesses.senses | {one: guess.sense for one, guess in self.guesses.items()}
        return Redistribute(
            self.lemma,
            guesses={occurrence.id: sense for occurrence, sense in guessed.items()},
            moved_from={
                occurrence.id: self.senses[occurrence]
                for occurrence, guess in self.guesses.items()
                if guess.sense != self.senses[occurrence]
            },
        )

    def doubts(self) -> list[Doubt]:
        """The least sure first."""
        doubts = [
            Doubt(self._line(occurrence), guess.likely_senses, guess.margin)
            for occurrence, guess in self.guesses.items()
        ]
        return sorted(doubts, key=lambda doubt: doubt.margin)

    def lines(self) -> list[SenseLine]:
        return [self._line(occurrence) for occurrence in self.senses]

    def _line(self, occurrence: Occurrence) -> SenseLine:
        return SenseLine(
            occurrence_id=occurrence.id,
            sense_id=self.senses[occurrence],
            placed=self.verb.grouping.is_placed(occurrence),
            sentence=self.verb.text(occurrence),
            start=occurrence.start,
            end=occurrence.end,
        )
