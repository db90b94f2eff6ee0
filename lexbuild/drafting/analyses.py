"""The analysis of an occurrence, with an editor's corrections applied."""

from lexbuild.drafting.edits import Correction, Edits
from lexbuild.languages import Language
from lexbuild.methods.valency import analyse_occurrence
from lexbuild.model.analysis import Analysis
from lexbuild.model.arguments import Argument
from lexbuild.model.evidence import VerbEvidence
from lexbuild.model.sentence import Occurrence


def analysis_of(
    occurrence: Occurrence, evidence: VerbEvidence, edits: Edits, language: Language
) -> Analysis:
    analysis = evidence.reread.get(occurrence) or analysis_as_built(occurrence, evidence, language)
    return corrected(analysis, edits.corrections.get(occurrence))


def analysis_as_built(
    occurrence: Occurrence, evidence: VerbEvidence, language: Language
) -> Analysis:
    """An occurrence that the build has not seen, such as a written example, is analysed now."""
    if occurrence in evidence.lines:
        return evidence.lines[occurrence].analysis
    if occurrence.sentence_id not in evidence.quotations:
        return Analysis()  # Its sentence has been purged.
    sentence = evidence.quotations[occurrence.sentence_id].sentence
    return analyse_occurrence(evidence.valency, occurrence, sentence, language, evidence.noun_types)


def corrected(analysis: Analysis, correction: Correction | None) -> Analysis:
    if correction is None:
        return analysis
    if correction.frame:
        analysis = _with_frame(analysis, correction.frame)
    if correction.fillers:
        analysis = _with_fillers(analysis, correction.fillers)
    return analysis


def _with_frame(analysis: Analysis, frame: str) -> Analysis:
    slots = frame.split("+")
    arguments = [analysis.argument_in(slot) or Argument(slot, "unspoken") for slot in slots]
    lost = [argument for argument in analysis.arguments if argument.slot not in slots]
    gained = [slot for slot in slots if analysis.argument_in(slot) is None]
    if len(lost) == 1 and len(gained) == 1:
        # One phrase was given the wrong function, so it moves to the new slot.
        arguments[slots.index(gained[0])] = lost[0]._replace(slot=gained[0])
    return analysis._replace(
        frame=frame, arguments=tuple(arguments), accepted=True, voice=analysis.voice or "active"
    )


def _with_fillers(analysis: Analysis, fillers: dict[str, str]) -> Analysis:
    by_slot = {argument.slot: argument for argument in analysis.arguments}
    for slot, filler in fillers.items():
        if slot in (analysis.frame or "").split("+"):
            # It gets no span, or it would be given the type of the word that it replaces.
            by_slot[slot] = Argument(slot, "noun", filler) if filler else Argument(slot, "unspoken")
    return analysis._replace(arguments=tuple(by_slot.values()))
