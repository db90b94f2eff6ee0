"""Parse sentences with spaCy, one tree each."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lexbuild.errors import LexbuildError
from lexbuild.languages import load_language
from lexbuild.model.sentence import Sentence, Token

if TYPE_CHECKING:
    from spacy.tokens import Doc

_BATCH_SENTENCES = 64
# Folded in the tokens only: the text decides a sentence's identity, which must not change.
_STRAY_APOSTROPHE = re.compile(r"(?<=[^\W\d])[‘‛´`′](?=[^\W\d])")
_LIGATURES = str.maketrans(dict(zip("ﬀﬁﬂﬃﬄ", ["ff", "fi", "fl", "ffi", "ffl"], strict=True)))


class Parser:
    def __init__(self, model: Path, language: str) -> None:
        import spacy  # Takes seconds, which readers of parsed corpora should not pay.

        self.language = load_language(language)
        self.own_lemmas = self.language.lemmatise("a", "X", "_") is not None
        unused = ["ner", "senter", *["lemmatizer"] * self.own_lemmas]
        config = {}
        if self.own_lemmas and self.language.tokenise("a"):
            # spaCy takes three seconds to compile French rules for tokens, which we do not use.
            # Nor do we use the spellings of its half a million words: vectors go by their hashes.
            config, unused = {"nlp.lang": "xx"}, [*unused, "tokenizer", "strings"]
        try:
            self.nlp = spacy.load(model, exclude=unused, config=config)
            made_for = spacy.util.get_model_meta(model)["lang"]
        except (OSError, ValueError) as error:
            raise LexbuildError(f"spaCy cannot load the parser in {model}: {error}") from None
        if made_for != language or "parser" not in self.nlp.pipe_names:
            raise LexbuildError(
                f"{model} is not a dependency parser for the language {language!r}."
            )

    def parse(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Add trees. Tokens, lemmas and parts of speech that a sentence already has are kept."""
        words = [sentence.tokens or self._tokenise(sentence.text) for sentence in sentences]
        docs = self.nlp.pipe(map(self._doc, words), batch_size=_BATCH_SENTENCES)
        return [
            Sentence(sentence.text, self._corrected(self._read(doc, tokens), tokens))
            for sentence, tokens, doc in zip(sentences, words, docs, strict=True)
        ]

    def _corrected(self, parsed: list[Token], given: list[Token]) -> list[Token]:
        return [
            token
            if old.pos == "_" or old.lemma == "_"
            else token._replace(lemma=old.lemma, pos=old.pos)
            for token, old in zip(self.language.correct_parse(parsed), given, strict=True)
        ]

    def _tokenise(self, text: str) -> list[Token]:
        text = _STRAY_APOSTROPHE.sub("'", text)
        spans = self.language.tokenise(text) or [
            (word.idx, word.idx + len(word)) for word in self.nlp.tokenizer(text)
        ]
        return [
            Token(start, end, text[start:end].translate(_LIGATURES), "_", "_", "_", -1, "_")
            for start, end in spans
        ]

    def _doc(self, tokens: list[Token]) -> "Doc":
        from spacy.tokens import Doc

        doc = Doc(
            self.nlp.vocab,
            words=[self.language.parser_spelling(token.form) or "_" for token in tokens],
            spaces=[a.end != b.start for a, b in pairwise(tokens)] + [False],
        )
        # Doc(sent_starts=...) says the same, in quadratic time.
        starts: Any = np.array([1] + [-1] * (len(tokens) - 1)).astype(np.uint64)
        return doc.from_array("SENT_START", starts)

    def _read(self, doc: "Doc", given: list[Token]) -> list[Token]:
        tokens = []
        for word, (start, end, form, lemma, pos, feats, _, _) in zip(doc, given, strict=True):
            if pos == "_":
                pos = word.pos_ if word.pos_ not in ("", "SPACE") else "X"
                if not form.strip("-–—"):  # The model takes some dashes for nouns or verbs.
                    pos = "PUNCT"
            if feats == "_" and pos == word.pos_:
                feats = str(word.morph) or "_"
            if lemma == "_":
                lemma = self.language.lemmatise(form, pos, feats) or word.lemma_ or form
            head = word.head.i
            link = (-1, "root") if head == word.i else (head, word.dep_)
            tokens.append(Token(start, end, form, lemma, pos, feats, *link))
        return tokens


@cache
def load_parser(model: Path, language: str) -> Parser:
    return Parser(model, language)
