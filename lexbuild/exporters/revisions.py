"""Tell whether a row of the senses table was changed, by its editor or in the lexicon."""

from hashlib import blake2b
from typing import NamedTuple

from lexbuild.sentence import normalise
from lexbuild.use.records import Sense


class Editable(NamedTuple):
    """The cells that an import reads, less the differences that come from saving a file."""

    label: str
    gloss: str
    status: str

    @classmethod
    def of(cls, sense: Sense) -> "Editable":
        return cls(normalise(sense.label), normalise(sense.gloss or ""), sense.status)

    def revision(self, sense_id: int) -> str:
        digest = blake2b("\n".join([str(sense_id), *self]).encode(), digest_size=6).hexdigest()
        return f"r{digest}"  # Without a letter, a spreadsheet could take it for a number.
