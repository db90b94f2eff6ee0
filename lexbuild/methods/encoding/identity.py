"""Say which encoder made some vectors, and which vectors and trained weights go together.

Shards, builds and files of trained weights store an identity as one line of text, its key:

    /models/camembert@5d41402abc4b+9e107d9d372bb682 verbs:8-11 nouns:0-11 int8
    name              revision     content          layers                precision

An encoder that a user has trained also has its origin, after its content and a tilde.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from lexbuild.errors import LexbuildError
from lexbuild.settings import XLMR_ENCODER

# Lexicons built by 0.2.0 have the vectors of this commit of XLM-R.
XLMR_COMMIT = "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"
XLMR_CONTENT = "8aa48c98a2e2202a"
REVISION_DIGITS = 12

_KEY = re.compile(
    r"(?P<name>.+)@(?P<revision>[^@+ ]*)(?:\+(?P<content>\w+))?(?:~(?P<origin>\w+))?"
    r" verbs:(?P<verb_layers>\S+) nouns:(?P<noun_layers>\S+) (?P<precision>\w+)",
    re.DOTALL,
)


@dataclass(frozen=True)
class EncoderIdentity:
    """Everything that decides a word's vector."""

    name: str
    """The tuned encoder's name, a name on the Hugging Face Hub, or an absolute path."""
    revision: str
    """The start of the Hub's commit, or a digest of the sizes and dates of a folder's files."""
    content: str | None
    """A digest of the weights and the vocabulary, or of the tuned encoder's file.
    Keys stored before 0.3 do not have it."""
    verb_layers: str
    noun_layers: str
    precision: str
    origin: str | None = None
    """If a user has trained it, the content of the shipped encoder that it was kept close to."""

    @classmethod
    def from_key(cls, key: str) -> "EncoderIdentity":
        found = _KEY.fullmatch(key)
        if found is None:
            raise LexbuildError(f"{key!r} does not name an encoder, its layers and its precision.")
        fields = found.groupdict()
        if _is_pinned_xlmr(fields["name"], fields["revision"]):
            fields["content"] = XLMR_CONTENT
        return cls(**fields)

    @property
    def key(self) -> str:
        model = f"{self.name}@{self.revision}"
        if self.content and not _is_pinned_xlmr(self.name, self.revision):
            model += f"+{self.content}"
        if self.origin:
            model += f"~{self.origin}"
        return f"{model} verbs:{self.verb_layers} nouns:{self.noun_layers} {self.precision}"

    def has_weights_of(self, other: "EncoderIdentity") -> bool:
        """Whether both are the same model, wherever it lies and whatever it is called."""
        if self.content and other.content:
            return self.content == other.content
        return self.name == other.name and self.revision == other.revision

    def is_comparable_with(self, other: "EncoderIdentity") -> bool:
        """Whether their vectors differ by precision at most, which barely moves them."""
        return (
            self.has_weights_of(other)
            and self.verb_layers == other.verb_layers
            and self.noun_layers == other.noun_layers
        )

    def gives_vectors_of(self, other: "EncoderIdentity") -> bool:
        """Whether vectors cached by one can stand for the other's."""
        return self.is_comparable_with(other) and self.precision == other.precision

    def suits(self, trained_on: "EncoderIdentity", pos: str) -> bool:
        """Whether weights trained on that encoder's verbs, or nouns, can read this one's."""
        if pos == "VERB":
            same_layers = self.verb_layers == trained_on.verb_layers
        else:
            same_layers = self.noun_layers == trained_on.noun_layers
        if self.origin and self.origin == trained_on.content:
            return same_layers
        if trained_on.content is None and not Path(trained_on.name).is_absolute():
            # Only its name is known, since a commit on the Hub may change just the model's card.
            return same_layers and self.name == trained_on.name
        return same_layers and self.has_weights_of(trained_on)


def same_vectors(key: str, other_key: str) -> bool:
    """Whether the shards stored under two keys may be used together."""
    if key == other_key:
        return True
    if not (_KEY.fullmatch(key) and _KEY.fullmatch(other_key)):
        return False  # One stray shard must not keep the others from being read.
    return EncoderIdentity.from_key(key).gives_vectors_of(EncoderIdentity.from_key(other_key))


def _is_pinned_xlmr(name: str, revision: str) -> bool:
    """Its content is known, so its key leaves it out."""
    return name == XLMR_ENCODER and revision == XLMR_COMMIT[:REVISION_DIGITS]
