"""Which sense each occurrence of a verb is in, given what a build induced and editors decided."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Mapping

from lexbuild.drafting.edits import Edits, Placement
from lexbuild.model.evidence import IdiomLine, Line
from lexbuild.model.sentence import Occurrence


class Grouping:
    """A verb's occurrences, shared out among its senses.

    An occurrence can be in a sense for six reasons. Each overrides those before it:

    1. *Induced*: the build's clustering put it there.
    2. *Sighted*: it was there when an editor last decided something about the sense.
    3. *Drawn*: the build found that it resembles occurrences that an editor put there.
    4. *Guessed*: a redistribution put it there, later than the decisions behind 2 and 3.
    5. *In an idiom*: it has the words of the idiom that the sense is.
    6. *Placed*: a decision names it, and puts it there. But an idiom takes its lines from the
       halves of a split by frame or by tree.

    One that was sighted in an approved sense is *settled*, and is neither drawn nor guessed.
    """

    def __init__(
        self,
        induced: Mapping[Occurrence, int | None],
        edits: Edits,
        drawn: Mapping[Occurrence, Placement],
        idiom_lines: Mapping[Occurrence, IdiomLine] | None = None,
    ) -> None:
        self.edits = edits
        self.in_idioms = self._find_in_idioms(idiom_lines or {})
        """The occurrences that are in an idiom by their words, each with the idiom's sense."""
        self.induced = induced
        """The build's own sense for each occurrence. One that has no vector has none."""
        self.strays = self._find_strays()
        """Occurrences that were sighted in one sense, but that this build induced in another."""
        self.origins = self._find_origins(drawn)
        """Each occurrence's sense from before any merge, so that a merge can always be undone."""
        self.senses: dict[int, list[Occurrence]] = {sense: [] for sense in edits.senses}
        """Each sense with its occurrences. One that a decision names stays, even with none."""
        for occurrence, origin in sorted(self.origins.items()):
            self.senses.setdefault(edits.resolve(origin), []).append(occurrence)

    @classmethod
    def of(
        cls,
        lines: Mapping[Occurrence, Line],
        edits: Edits,
        idiom_lines: Mapping[Occurrence, IdiomLine],
    ) -> "Grouping":
        induced = {occurrence: line.sense_id for occurrence, line in lines.items()}
        drawn = {
            occurrence: Placement(line.drawn_to, line.drawn_by)
            for occurrence, line in lines.items()
            if line.drawn_to is not None and line.drawn_by is not None
        }
        return cls(induced, edits, drawn, idiom_lines)

    def sense_of(self, occurrence: Occurrence) -> int | None:
        if occurrence not in self.origins:
            return None
        return self.edits.resolve(self.origins[occurrence])

    def is_placed(self, occurrence: Occurrence) -> bool:
        """Whether it is in the sense that an editor put it in."""
        if occurrence in self.edits.cut_off:
            return occurrence not in self.in_idioms
        return occurrence in self.edits.placed

    def move(self, occurrence: Occurrence, sense: int) -> None:
        """Follow one more placement, without sharing everything out again."""
        former = self.sense_of(occurrence)
        self.origins[occurrence] = sense
        self.in_idioms.pop(occurrence, None)
        insort(self.senses[self.edits.resolve(sense)], occurrence)
        if former is not None:
            self.senses[former].remove(occurrence)
            if not self.senses[former] and former not in self.edits.senses:
                del self.senses[former]

    def _find_in_idioms(self, idiom_lines: Mapping[Occurrence, IdiomLine]) -> dict[Occurrence, int]:
        edits = self.edits
        in_idioms = {}
        for occurrence, line in idiom_lines.items():
            if edits.is_rejected(line.idiom) or edits.excludes(occurrence):
                continue
            if occurrence in edits.placed and occurrence not in edits.cut_off:
                placed_in = edits.resolve(edits.placed[occurrence].sense)
                if placed_in != edits.resolve(line.idiom):
                    continue
            in_idioms[occurrence] = line.idiom
        return in_idioms

    def _find_strays(self) -> dict[Occurrence, Placement]:
        edits = self.edits
        strays = {}
        for occurrence, sighting in edits.sighted.items():
            sense = self.induced.get(occurrence)
            was_induced_there_before = sense == sighting.induced_sense
            if sense is None or was_induced_there_before or occurrence in edits.placed:
                continue
            if edits.guesses.outdates(occurrence, sighting.placement.decision):
                continue
            if edits.resolve(sense) != edits.resolve(sighting.placement.sense):
                strays[occurrence] = sighting.placement
        return strays

    def _find_origins(self, drawn: Mapping[Occurrence, Placement]) -> dict[Occurrence, int]:
        edits = self.edits
        recognised = self._recognise_clusters()
        origins = {
            occurrence: recognised.get(sense, sense)
            for occurrence, sense in self.induced.items()
            if sense is not None
        }
        for occurrence, sighting in edits.sighted.items():
            if occurrence in self.induced:
                origins[occurrence] = sighting.placement.sense
        origins |= self._standing_guesses()
        for occurrence, placement in drawn.items():
            if edits.guesses.outdates(occurrence, placement.decision):
                continue
            if placement.decision in edits.decisions and not edits.is_settled(occurrence):
                origins[occurrence] = placement.sense
        origins |= self.in_idioms
        for occurrence, placement in edits.placed.items():
            if self.is_placed(occurrence):
                origins[occurrence] = placement.sense
        for occurrence in edits.corrections:
            if edits.excludes(occurrence):
                origins.pop(occurrence, None)
        return origins

    def _standing_guesses(self) -> dict[Occurrence, int]:
        """Those that no later decision on their sense has overtaken."""
        edits = self.edits
        standing = {}
        for occurrence, sense in edits.guesses.senses.items():
            sighting = edits.sighted.get(occurrence)
            is_overtaken = sighting is not None and (
                sighting.approved or sighting.placement.decision > edits.guesses.decision
            )
            if occurrence in self.induced and sense not in edits.unmade and not is_overtaken:
                standing[occurrence] = sense
        return standing

    def _recognise_clusters(self) -> dict[int, int]:
        """Find the edited senses that this build has induced again, under another id.

        Such a cluster consists mostly of strays of one sense. Returns that sense by cluster id.
        """
        sizes = Counter(self.induced.values())
        votes: dict[tuple[int | None, int], Counter[int]] = defaultdict(Counter)
        for occurrence, placement in self.strays.items():
            present_sense = self.edits.resolve(placement.sense)
            votes[self.induced[occurrence], present_sense][placement.sense] += 1

        recognised = {}
        for (cluster, _), sighted_in in votes.items():
            if cluster is None or self.edits.mentions(cluster):
                continue
            if 2 * sighted_in.total() > sizes[cluster]:
                recognised[cluster] = max(sighted_in, key=sighted_in.__getitem__)
        return recognised
