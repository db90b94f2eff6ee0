"""A collocate: what fills one slot of one occurrence, whether of a verb or of a noun."""

from typing import NamedTuple

from lexbuild.model.analysis import Analysis
from lexbuild.model.sentence import Occurrence

IDIOM = "idiom"
"""An idiom's words are no arguments of the verb. The idiom is filed as if it filled this slot."""


class Collocate(NamedTuple):
    lemma: str
    sentence_id: int
    span_start: int
    span_end: int
    slot: str
    realisation: str
    filler: str
    supersense: str
    filler_start: int
    filler_end: int
    """The filler's span is -1 if it has no place in the sentence."""
    is_listed: bool
    """Whether it counts among its slot's fillers. A pronoun or a clause does not."""
    is_first: bool
    """A line may fill one slot twice. Counting the first collocates gives the number of lines."""
    voice: str = ""
    in_corpus: bool = True
    """False in an example that an editor wrote, which counts only under its sense."""


def collocates_of_verb(
    lemma: str, occurrence: Occurrence, analysis: Analysis, in_corpus: bool
) -> list[Collocate]:
    """`analysis` is as the concordance shows it. A slot has each of its fillers once."""
    collocates: list[Collocate] = []
    for argument in analysis.arguments:
        earlier = [other.filler for other in collocates if other.slot == argument.slot]
        if argument.filler in earlier:
            continue
        collocate = Collocate(
            lemma=lemma,
            sentence_id=occurrence.sentence_id,
            span_start=occurrence.start,
            span_end=occurrence.end,
            slot=argument.slot,
            realisation=argument.realisation,
            filler=argument.filler,
            supersense=argument.supersense,
            filler_start=argument.start,
            filler_end=argument.end,
            is_listed=argument.has_listed_filler,
            is_first=not earlier,
            voice=analysis.voice or "active",
            in_corpus=in_corpus,
        )
        collocates.append(collocate)
    if analysis.idiom and collocates:
        idiom = collocates[0]._replace(
            slot=IDIOM,
            realisation=IDIOM,
            filler=analysis.idiom,
            supersense="",
            filler_start=-1,
            filler_end=-1,
            is_listed=True,
        )
        collocates.append(idiom)
    return collocates
