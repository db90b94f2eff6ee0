"""Questions about nouns."""

from lexbuild.use.noun_tagger import NounTagger

__all__ = ["NounTagger"]
