"""One occurrence of a verb, analysed."""

from typing import Any, Literal, NamedTuple

from lexbuild.valency.clause import Argument, Voice

SeKind = Literal["pronominal", "reflexive", "reciprocal", "dative", "middle"]


class Use(NamedTuple):
    frame: str | None = None
    idiom: str | None = None
    slots: tuple[Argument, ...] = ()
    accepted: bool = False
    """Whether the frame is one of those accepted for the verb, or for the idiom."""
    voice: Voice | None = None
    auxiliary: str = ""

    @property
    def pronominal(self) -> bool:
        return any(argument.slot == "refl" for argument in self.slots)

    @property
    def impersonal(self) -> bool:
        return any(argument.slot == "expl" for argument in self.slots)

    def in_sense(self, se: SeKind | None) -> "Use":
        """This use as it reads in a sense whose reflexive pronoun is of this kind."""
        return self

    def to_json(self) -> list[Any]:
        return [*self._replace(slots=())[:2], [list(slot) for slot in self.slots], *self[3:]]

    @classmethod
    def from_json(cls, data: list[Any]) -> "Use":
        frame, idiom, slots, *rest = data
        return cls(frame, idiom, tuple(Argument(*slot) for slot in slots), *rest)
