"""Read a verb's occurrences anew, in the light of the idioms that editors added or rejected."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from lexbuild.drafting.analyses import analysis_as_built
from lexbuild.drafting.edits import Edits
from lexbuild.drafting.grouping import Grouping
from lexbuild.drafting.idiom_edits import IdiomEdits
from lexbuild.errors import LexbuildError
from lexbuild.languages import Language
from lexbuild.methods.idioms.matching import IdiomMatch, match_idiom
from lexbuild.methods.idioms.wording import Wording, read_wording
from lexbuild.methods.valency import analyse_occurrence
from lexbuild.model.analysis import Analysis
from lexbuild.model.arguments import Argument, Realisation
from lexbuild.model.entry import VerbFrame
from lexbuild.model.evidence import IdiomLine, VerbEvidence
from lexbuild.model.frames import frame_of
from lexbuild.model.sentence import Occurrence, Sentence
from lexbuild.model.valency import Valency


class IdiomReader:
    """Tells the occurrences of one idiom, and analyses them with it or without it."""

    def __init__(self, idiom: IdiomEdits, valency: Valency, language: Language) -> None:
        self.idiom = idiom
        self.valency = valency
        self.language = language
        self.wording = self._read_wording()

    def _read_wording(self) -> Wording | None:
        """None if only the build can tell the idiom, as it tells *en vouloir* from *en avoir*."""
        is_induced = not self.idiom.names.isdisjoint(self.valency.anchors.values())
        with suppress(LexbuildError):  # A build's form need not be one that an editor could type.
            wording = read_wording(self.valency.lemma, self.idiom.form, self.language)
            if wording.telling_spellings or not is_induced:
                return wording
        return None

    def within(
        self, occurrence: Occurrence, sentence: Sentence | None, analysis: Analysis
    ) -> Analysis | None:
        """The build's analysis as the idiom reads it, or None if this is not the idiom."""
        if analysis.idiom in self.idiom.names:
            return analysis._replace(idiom=self.idiom.form)
        if self.wording is None or sentence is None:
            return None
        # *Se rendre compte* is not *rendre compte*.
        is_pronominal = analysis.reflexive_pronoun is not None
        if self.language.grammar.clitics and is_pronominal != self.wording.is_pronominal:
            return None
        match = match_idiom(self.wording, occurrence, sentence, self.language)
        return None if match is None else self._without_fixed_words(analysis, match)

    def without(
        self, occurrence: Occurrence, sentence: Sentence, noun_types: Mapping[str, str]
    ) -> Analysis:
        """The analysis that the build would have given, had it not taken this for an idiom."""
        anchors = self.valency.anchors
        others = {anchor: form for anchor, form in anchors.items() if form not in self.idiom.names}
        valency = self.valency._replace(anchors=others)
        return analyse_occurrence(valency, occurrence, sentence, self.language, noun_types)

    def _without_fixed_words(self, analysis: Analysis, match: IdiomMatch) -> Analysis:
        if analysis.frame is None:
            return analysis._replace(idiom=self.idiom.form)
        arguments = {
            argument.slot: argument
            for argument in analysis.as_pronominal().arguments
            if argument.slot in ("subj", "expl", "refl") or not _is_fixed(argument, match)
        }
        for preposition, head in match.complements.items():
            slot = f"obl:{preposition}"
            realisation: Realisation = "noun" if head.pos == "NOUN" else "pronoun"
            arguments.setdefault(
                slot, Argument(slot, realisation, head.lemma, head.start, head.end)
            )
        frame = frame_of(arguments)
        induced_frames = self.valency.weights.get(self.idiom.induced_form or self.idiom.form)
        return analysis._replace(
            frame=frame,
            idiom=self.idiom.form,
            arguments=tuple(arguments.values()),
            accepted=not induced_frames or frame in induced_frames,
        )


def _is_fixed(argument: Argument, match: IdiomMatch) -> bool:
    return any(argument.start <= word.start < argument.end for word in match.fixed)


def idioms_by_precedence(edits: Edits) -> list[IdiomEdits]:
    """A line that has two idioms goes to the longer. A rejected one yields to any other."""

    def precedence(idiom: IdiomEdits) -> tuple[bool, int]:
        return edits.is_rejected(idiom.sense), -len(idiom.form.split())

    return sorted(edits.idioms.values(), key=precedence)


class EditedIdioms:
    """Applies all of a verb's edited idioms to an occurrence that no build has seen."""

    def __init__(self, edits: Edits, valency: Valency, language: Language) -> None:
        self.edits = edits
        self.readers = [IdiomReader(one, valency, language) for one in idioms_by_precedence(edits)]

    def read(
        self,
        occurrence: Occurrence,
        sentence: Sentence,
        analysis: Analysis,
        noun_types: Mapping[str, str],
    ) -> tuple[int | None, Analysis]:
        """The sense that an idiom gives it, if any, and its analysis."""
        for reader in self.readers:
            if not self.edits.is_rejected(reader.idiom.sense):
                within = reader.within(occurrence, sentence, analysis)
                if within is not None:
                    return self.edits.resolve(reader.idiom.sense), within
            elif analysis.idiom in reader.idiom.names:
                return None, reader.without(occurrence, sentence, noun_types)
        return None, analysis


def reread_lines(
    evidence: VerbEvidence, grouping: Grouping, language: Language
) -> dict[Occurrence, Analysis]:
    """The analyses that editors' idioms change, before any correction of a single line."""
    edits = grouping.edits
    readers = {
        sense: IdiomReader(idiom, evidence.valency, language)
        for sense, idiom in edits.idioms.items()
    }
    reread = {}
    for occurrence, found in evidence.idiom_lines.items():
        if occurrence in grouping.in_idioms or edits.is_rejected(found.idiom):
            reread[occurrence] = found.analysis
        elif occurrence.sentence_id in evidence.quotations and evidence.lines[occurrence].idiom:
            # An editor has placed it outside the idiom that the build gave it.
            sentence = evidence.quotations[occurrence.sentence_id].sentence
            reread[occurrence] = readers[found.idiom].without(occurrence, sentence, {})

    for sense, reader in readers.items():
        if edits.is_rejected(sense):
            continue
        for occurrence in grouping.senses.get(sense, ()):
            if occurrence not in grouping.in_idioms:
                reread[occurrence] = _placed_in(reader, occurrence, evidence)
    return reread


def _placed_in(reader: IdiomReader, occurrence: Occurrence, evidence: VerbEvidence) -> Analysis:
    """A line that an editor put in an idiom is the idiom's, whatever its words."""
    analysis = analysis_as_built(occurrence, evidence, reader.language)
    quotation = evidence.quotations.get(occurrence.sentence_id)
    within = reader.within(occurrence, quotation.sentence if quotation else None, analysis)
    return within or analysis._replace(idiom=reader.idiom.form)


def merge_searches(
    edits: Edits, found: Mapping[int, Mapping[Occurrence, Analysis]]
) -> dict[Occurrence, IdiomLine]:
    """Give each line to one idiom. `found` has the lines of each, by its sense."""
    lines: dict[Occurrence, IdiomLine] = {}
    for idiom in idioms_by_precedence(edits):
        for occurrence, analysis in found.get(idiom.sense, {}).items():
            lines.setdefault(occurrence, IdiomLine(idiom.sense, analysis))
    return lines


def renamed_frames(valency: Valency, edits: Edits) -> list[VerbFrame]:
    """The build's frames under the editors' forms of their idioms, less the rejected idioms'."""
    forms = new_forms(valency, edits)
    rejected = {idiom.form for idiom in edits.idioms.values() if edits.is_rejected(idiom.sense)}
    renamed = [
        replace(frame, idiom=forms.get(frame.idiom, frame.idiom)) for frame in valency.all_frames
    ]
    return [frame for frame in renamed if frame.idiom not in rejected]


def new_forms(valency: Valency, edits: Edits) -> dict[str | None, str | None]:
    """The editors' form of each induced idiom, unless that is the form of another induced one."""
    induced = {idiom.form for idiom in valency.idioms}
    return {
        idiom.induced_form: idiom.form
        for idiom in edits.idioms.values()
        if idiom.induced_form and idiom.form not in induced
    }
