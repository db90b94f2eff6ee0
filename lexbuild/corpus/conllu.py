"""Read and write CoNLL-U."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from lexbuild.sentence import NO_SYNTAX, Sentence, Token, normalise

COLUMNS = 10
MISC = 9
UNIVERSAL_POS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X _".split()
)
_UNFIT_FOR_MISC = re.compile(r"[\s|]")


class MalformedSentence(ValueError):
    """A block that is not a Universal Dependencies sentence."""


class Block(NamedTuple):
    """The lines of one sentence, as written."""

    line_number: int
    lines: list[str]

    def comment(self, key: str) -> str | None:
        for line in self.lines:
            if line[0] != "#":
                break
            name, _, value = line[1:].partition("=")
            if name.strip() == key:
                return value.strip()
        return None


def read_blocks(lines: Iterable[str]) -> Iterator[Block]:
    block: list[str] = []
    first = 0
    for number, line in enumerate(lines, 1):
        if line.strip():
            if not block:
                first = number
            block.append(line.rstrip("\r\n"))
        elif block and block[-1][0] != "#":
            yield Block(first, block)
            block = []
    if block and block[-1][0] != "#":
        yield Block(first, block)


def read_sentence(block: Block) -> Sentence:
    rows = [line.split("\t") for line in block.lines if line[0] != "#"]
    for row in rows:
        if len(row) < COLUMNS or any(row[COLUMNS:]):
            raise MalformedSentence(f"a line has {len(row)} tab-separated columns, not {COLUMNS}")
    try:
        surface, words = _separate_surface(rows)
        text, spans = _place(surface, block.comment("text"))
        tokens = [_token(row, spans[owner]) for row, owner in words]
    except ValueError as error:
        raise MalformedSentence(str(error)) from None
    if not text or not tokens:
        raise MalformedSentence("it has no words")
    _check_tree(tokens)
    return Sentence(text, tokens)


def _separate_surface(rows: list[list[str]]) -> tuple[list[list[str]], list[tuple[list[str], int]]]:
    """The rows that are written in the text, and each word with the index of its written row."""
    surface: list[list[str]] = []
    words: list[tuple[list[str], int]] = []
    contracted_until = 0
    for row in rows:
        if "." in row[0]:
            continue
        row[1] = _normalise_field(row[1])
        if "-" in row[0]:
            contracted_until = int(row[0].partition("-")[2])
            surface.append(row)
            continue
        if row[0] != str(len(words) + 1):
            raise ValueError(f"word {len(words) + 1} has the id {row[0]!r}")
        if len(words) >= contracted_until:
            surface.append(row)
        words.append((row, len(surface) - 1))
    return surface, words


def _normalise_field(field: str) -> str:
    return field if field.isascii() and field.isalnum() else normalise(field)


def _place(surface: list[list[str]], comment: str | None) -> tuple[str, list[tuple[int, int]]]:
    """Find each written form in the text comment; rebuild the text if it is absent or differs."""
    text = normalise(comment or "")
    if spans := _find_spans(text, surface):
        return text, spans
    text, spans = "", []
    for row in surface:
        spans.append((len(text), len(text) + len(row[1])))
        text += row[1] if "SpaceAfter=No" in row[MISC] or not row[1] else row[1] + " "
    return text.rstrip(), spans


def _find_spans(text: str, surface: list[list[str]]) -> list[tuple[int, int]] | None:
    spans, end = [], 0
    for row in surface:
        start = end + text.startswith(" ", end)
        if not text.startswith(row[1], start):
            return None
        end = start + len(row[1])
        spans.append((start, end))
    return spans if end == len(text) else None


def _token(row: list[str], span: tuple[int, int]) -> Token:
    _, form, lemma, pos, _, feats, head, relation = row[:8]
    if pos not in UNIVERSAL_POS:
        raise ValueError(f"{pos!r} is not a Universal Dependencies part of speech")
    if "@" in relation or relation.startswith("comp:") or relation == "subj":
        raise ValueError(f"{relation!r} is a relation of SUD, not of Universal Dependencies")
    if head == "_":
        head, relation = "0", NO_SYNTAX
    return Token(*span, form, _normalise_field(lemma), pos, feats, int(head) - 1, relation)


def _check_tree(tokens: list[Token]) -> None:
    visited_from = [-1] * len(tokens)
    for first in range(len(tokens)):
        word = first
        while word != -1 and visited_from[word] == -1:
            visited_from[word] = first
            word = tokens[word].head
            if not -1 <= word < len(tokens):
                raise MalformedSentence(f"head {word + 1} is not a word of the sentence")
        if word != -1 and visited_from[word] == first:
            raise MalformedSentence(f"word {word + 1} depends on itself")


def to_block(sentence: Sentence, name: str) -> Block:
    """Write a parser's sentence, in which no two words share a span."""
    lines = [f"# sent_id = {name}", f"# text = {sentence.text}"]
    for number, token in enumerate(sentence.tokens, 1):
        glued = sentence.text[token.end : token.end + 1].strip()
        columns = (number, token.form, token.lemma, token.pos, "_", token.feats, token.head + 1)
        misc = "SpaceAfter=No" if glued else "_"
        lines.append("\t".join(map(str, (*columns, token.relation, "_", misc))))
    return Block(0, lines)


def write_block(
    block: Block, sentence: Sentence, labels: Mapping[int, Mapping[str, str]], owned: Iterable[str]
) -> str:
    """The block with its blanks filled and its lemmas mended from `sentence`, and with `labels`
    (by word index) in MISC in place of any older values of the `owned` keys."""
    stale = tuple(f"{key}=" for key in owned)
    lines = []
    for line in block.lines:
        row = line.split("\t")[:COLUMNS]
        if row[0].isdigit():
            token = sentence.tokens[int(row[0]) - 1]
            if token.lemma != _normalise_field(row[2]):
                row[2] = token.lemma
            row[3], row[5] = token.pos, token.feats
            if row[6] == "_" and token.relation != NO_SYNTAX:
                row[6:8] = str(token.head + 1), token.relation
            misc = [item for item in row[MISC].split("|") if not item.startswith(stale)]
            for key, value in labels.get(int(row[0]) - 1, {}).items():
                misc.append(f"{key}={_UNFIT_FOR_MISC.sub('_', value)}")
            row[MISC] = "|".join(item for item in misc if item not in ("", "_")) or "_"
            line = "\t".join(row)
        lines.append(line)
    return "\n".join(lines) + "\n\n"
