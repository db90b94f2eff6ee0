"""The analysis of one occurrence of a verb: its frame, and what fills each slot."""

import json
from typing import Any, Literal, NamedTuple

from lexbuild.model.arguments import Argument, Cue, Voice
from lexbuild.model.frames import FrameKey, frame_of, reduced, slots_of

ReflexiveKind = Literal["pronominal", "reflexive", "reciprocal", "dative", "middle"]
"""What a reflexive pronoun does. It is part of the verb (*se souvenir*), its object (*se laver*),
mutual (*se battre*), an indirect object (*se dire que*), or the mark of a passive (*se vendre*)."""

_ANIMATE_OR_UNKNOWN = ("", "person", "animal", "institution", "group")
_SLOTS_OF_A_PLAIN_REFLEXIVE = frozenset({"subj", "refl", "obj"})
_BLANK_ARGUMENT = Argument("", "unspoken")
_REQUIRED_FIELDS = 2


class Analysis(NamedTuple):
    """`Analysis()` is that of an occurrence which shows no frame, such as a bare participle."""

    frame: str | None = None
    idiom: str | None = None
    arguments: tuple[Argument, ...] = ()
    accepted: bool = False
    """Whether the frame is one of those accepted for the verb, or for the idiom."""
    voice: Voice | None = None
    auxiliary: str = ""
    doubtful: tuple[Argument, ...] = ()
    """Obliques that were taken for adjuncts, though their form suits an argument."""

    @property
    def frame_key(self) -> FrameKey | None:
        return FrameKey(self.frame, self.idiom) if self.frame else None

    def argument_in(self, slot: str) -> Argument | None:
        for argument in self.arguments:
            if argument.slot == slot:
                return argument
        return None

    def arguments_under(self, slot: str, frame: str) -> list[Argument]:
        """What fills a slot of the frame that the occurrence is counted under.

        A sense may merge several prepositions of place into one slot. An argument with one of the
        others then fills that slot, which the analysis leaves empty.
        """
        own = [argument for argument in self.arguments if argument.slot == slot]
        if own:
            return own
        return [
            argument
            for argument in self.arguments
            if argument.slot not in slots_of(frame) and argument is not self.reflexive_pronoun
        ]

    def arguments_in_frame(self, frame: str | None) -> list[Argument]:
        """The arguments, named after the slots of the frame that the line is counted under."""
        if frame is None:
            return []
        arguments = []
        for slot in frame.split("+"):
            for argument in self.arguments_under(slot, frame):
                arguments.append(argument._replace(slot=slot))
        return arguments

    @property
    def reflexive_pronoun(self) -> Argument | None:
        """The pronoun, whichever slot it has been given."""
        for argument in self.arguments:
            if argument.realisation == "reflexive":
                return argument
        return None

    @property
    def pronominal(self) -> bool:
        return self.argument_in("refl") is not None

    @property
    def impersonal(self) -> bool:
        return self.argument_in("expl") is not None

    @property
    def is_firmly_pronominal(self) -> bool:
        """*Se souvenir de*, *s'en aller*: no plain frame would explain the complements."""
        if self.frame is None or not self.pronominal:
            return False
        return self.idiom is not None or not slots_of(self.frame) <= _SLOTS_OF_A_PLAIN_REFLEXIVE

    def plain_kind(self) -> ReflexiveKind:
        """What the reflexive pronoun would do in this sentence, if the verb were not pronominal."""
        pronominal = self.as_pronominal()
        if pronominal.argument_in("obj") or pronominal.argument_in("ccomp"):
            return "dative"
        pronoun = pronominal.reflexive_pronoun
        if pronoun is not None and pronoun.cues & Cue.DATIVE:
            return "dative"
        if pronoun is not None and pronoun.cues & Cue.RECIPROCAL:
            return "reciprocal"
        subject = pronominal.argument_in("subj")
        if subject is None or subject.supersense in _ANIMATE_OR_UNKNOWN:
            return "reflexive"
        return "middle"

    def in_sense(self, kind: ReflexiveKind | None) -> "Analysis":
        """The analysis in a sense whose reflexive pronouns are of this kind.

        *Il se rend* is `subj+refl` in a pronominal sense, and `subj+obj` in any other.
        """
        if kind is None or self.reflexive_pronoun is None:
            return self
        if self.impersonal or self.is_firmly_pronominal:
            return self
        if kind == "pronominal":
            return self if self.plain_kind() == "dative" else self.as_pronominal()
        return self.as_plain(self.plain_kind()) if self.pronominal else self

    def with_oblique(self, slot: str) -> "Analysis":
        """Make an argument of the doubtful oblique that it has in this slot, if it has one."""
        taken = [argument for argument in self.doubtful if argument.slot == slot]
        if not taken or self.argument_in(slot) is not None:
            return self
        others = tuple(argument for argument in self.doubtful if argument.slot != slot)
        return self._with_arguments([*self.arguments, *taken])._replace(doubtful=others)

    def as_plain(self, kind: ReflexiveKind) -> "Analysis":
        """Give the reflexive pronoun the slot that it stands for."""
        pronominal = self.as_pronominal()
        pronoun = pronominal.reflexive_pronoun
        if pronoun is None or pronominal.argument_in("subj") is None:
            return self
        if kind == "middle":
            return pronominal._moved({"subj": "obj", "refl": "subj"})._replace(voice="middle")
        if kind != "dative":
            return pronominal._moved({"refl": "obj"})
        dative_slot = pronoun.marker
        plain = pronominal._moved({"refl": dative_slot})
        direct = plain.argument_in("obj")
        if plain.frame and direct is not None and direct.supersense == "body":
            # In *se laver les mains* the pronoun names the owner, and is no argument of the verb.
            return plain._replace(frame=reduced(plain.frame, dative_slot))
        return plain

    def as_pronominal(self) -> "Analysis":
        """Put the reflexive pronoun back in the slot `refl`."""
        pronoun = self.reflexive_pronoun
        if pronoun is None or pronoun.slot == "refl":
            return self
        if pronoun.slot == "subj":
            return self._moved({"subj": "refl", "obj": "subj"})._replace(voice="active")
        arguments = [
            argument._replace(slot="refl") if argument is pronoun else argument
            for argument in self.arguments
        ]
        return self._with_arguments(arguments)

    def _moved(self, new_slots: dict[str, str]) -> "Analysis":
        arguments = [
            argument._replace(slot=new_slots.get(argument.slot, argument.slot))
            for argument in self.arguments
        ]
        return self._with_arguments(arguments)

    def _with_arguments(self, arguments: list[Argument]) -> "Analysis":
        frame = frame_of(argument.slot for argument in arguments)
        return self._replace(frame=frame, arguments=tuple(arguments))

    def pack(self) -> str:
        """The stored form: a JSON list of the fields, in order. A corpus has millions of these."""
        arguments = [_without_defaults(argument) for argument in self.arguments]
        fields = [self.frame, self.idiom, arguments, self.accepted, self.voice, self.auxiliary]
        if self.doubtful:
            fields.append([_without_defaults(argument) for argument in self.doubtful])
        return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def unpack(cls, packed: str) -> "Analysis":
        frame, idiom, arguments, accepted, voice, auxiliary, *rest = json.loads(packed)
        doubtful = rest[0] if rest else []
        return cls(
            frame=frame,
            idiom=idiom,
            arguments=tuple(Argument(*fields) for fields in arguments),
            accepted=accepted,
            voice=voice,
            auxiliary=auxiliary,
            doubtful=tuple(Argument(*fields) for fields in doubtful),
        )


def _without_defaults(argument: Argument) -> list[Any]:
    """An argument's fields, less the last ones as long as they have their default values."""
    fields = list(argument)
    while len(fields) > _REQUIRED_FIELDS and fields[-1] == _BLANK_ARGUMENT[len(fields) - 1]:
        fields.pop()
    return fields
