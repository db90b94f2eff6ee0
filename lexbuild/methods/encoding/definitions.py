"""Give vectors to a dictionary's definitions of verbs, to compare them with occurrences."""

from collections.abc import Sequence

from lexbuild.methods.encoding.remote import AnyEncoder
from lexbuild.model.headword import VERB
from lexbuild.model.vectors import Target, Vectors


def encode_definitions(encoder: AnyEncoder, definitions: Sequence[tuple[str, str]]) -> Vectors:
    """One row for each pair of a headword and its gloss.

    The row is the vector of the headword, read as a verb, in the text "headword : gloss". The
    tuned encoder was trained to put it near the occurrences that have this sense.
    """
    texts = [definition_text(headword, gloss) for headword, gloss in definitions]
    targets = [[Target(start=0, end=len(headword), pos=VERB)] for headword, _ in definitions]
    return encoder.encode(texts, targets)


def definition_text(headword: str, gloss: str) -> str:
    return f"{headword} : {gloss}"
