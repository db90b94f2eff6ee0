"""A verb's occurrences in their senses, as editors have left them."""

from dataclasses import dataclass, replace

from sqlalchemy import Connection

from lexbuild.drafting.analyses import analysis_of
from lexbuild.drafting.edits import Edits
from lexbuild.drafting.grouping import Grouping
from lexbuild.languages import Language
from lexbuild.model.analysis import Analysis
from lexbuild.model.evidence import VerbEvidence
from lexbuild.model.headword import VERB, Headword
from lexbuild.model.sentence import Occurrence
from lexbuild.store.decisions import read_history
from lexbuild.store.evidence import read_lines, read_verb_evidence
from lexbuild.store.sentences import read_texts
from lexbuild.tagging.idiom_lines import find_idiom_lines


@dataclass(frozen=True)
class EditedVerb:
    evidence: VerbEvidence
    """It has all the lines, but only the parsed sentences of occurrences that have no line."""
    texts: dict[int, str]
    """By sentence id."""
    edits: Edits
    grouping: Grouping
    language: Language

    @classmethod
    def read(
        cls, connection: Connection, build_id: int, lemma: str, language: Language
    ) -> "EditedVerb":
        edits = Edits(lemma, read_history(connection, Headword(lemma, VERB)))
        lines = read_lines(connection, build_id, lemma, named=edits.occurrences)
        without_line = edits.occurrences - lines.keys()
        evidence = read_verb_evidence(connection, build_id, lemma, without_line, with_encoded=False)
        sentence_ids = {occurrence.sentence_id for occurrence in [*lines, *without_line]}
        return cls(
            evidence=replace(evidence, lines=lines),
            texts=read_texts(connection, sentence_ids),
            edits=edits,
            grouping=Grouping.of(
                lines, edits, find_idiom_lines(connection, build_id, edits, language)
            ),
            language=language,
        )

    @property
    def senses(self) -> dict[Occurrence, int]:
        """The sense of each occurrence that has one and whose sentence is still there, in order."""
        return {
            occurrence: self.edits.resolve(origin)
            for occurrence, origin in sorted(self.grouping.origins.items())
            if occurrence.sentence_id in self.texts
        }

    @property
    def outside_idioms(self) -> dict[Occurrence, int]:
        """Those that draw others for being like them. A line is in an idiom only by its words."""
        return {one: sense for one, sense in self.senses.items() if sense not in self.edits.idioms}

    def induced_sense(self, occurrence: Occurrence) -> int | None:
        return self.grouping.induced.get(occurrence)

    def analysis(self, occurrence: Occurrence) -> Analysis:
        return analysis_of(occurrence, self.evidence, self.edits, self.language)

    def text(self, occurrence: Occurrence) -> str:
        return self.texts[occurrence.sentence_id]
