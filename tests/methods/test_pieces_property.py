"""Seeded properties of the alignment of words to an encoder's pieces."""

import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoTokenizer

from lexbuild.methods.encoding.pieces import Splitter
from lexbuild.methods.encoding.tokenizers import HubTokenizer
from lexbuild.methods.encoding.tuned import shipped_tuning
from lexbuild.methods.encoding.tuned_checkpoint import TunedCheckpoint
from lexbuild.model.sentence import normalise
from lexbuild.settings import XLMR_ENCODER

pytestmark = pytest.mark.slow

WORDS = ["volé", "œuf", "anticonstitutionnellement", "E\u0301tat", "a"]
# What makes offsets drift: characters that the tokeniser expands, drops or does not know.
NOISE = ["…", "½", "ﬁ", "™", "\u200d", "\u200e", "\x1b", "\xa0", "👨‍🔬", "𒀀", "<s>", "▁", "´", "«"]
texts = st.lists(
    st.tuples(st.lists(st.sampled_from(NOISE), max_size=3), st.sampled_from(WORDS)),
    min_size=1,
    max_size=30,
)


@pytest.fixture(scope="module")
def tokenizer():
    return AutoTokenizer.from_pretrained(XLMR_ENCODER, split_special_tokens=True)


@pytest.fixture(scope="module", params=["tuned", "from the Hub"])
def piece_tokenizer(request, tokenizer):
    """Both have the same pieces."""
    if request.param == "tuned":
        return TunedCheckpoint(shipped_tuning()).piece_tokenizer
    return HubTokenizer(tokenizer)


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.lists(texts, min_size=1, max_size=3), st.integers(40, 80), st.booleans())
def test_each_word_gets_its_own_pieces_whatever_comes_before(
    tokenizer, piece_tokenizer, drawn, longest, masked
):
    sentences = [normalise(" ".join(f"{''.join(n)} {word}" for n, word in text)) for text in drawn]
    pattern = rf"(?<!\S)(?:{unicodedata.normalize('NFC', '|'.join(WORDS))})(?!\S)"
    found = [list(re.finditer(pattern, sentence)) for sentence in sentences]
    spans = [[word.span() for word in words] for words in found]
    aligned = []
    for batch in Splitter(piece_tokenizer, longest).windows(sentences, spans, masked).batches(100):
        assert batch.lengths.max() <= longest
        for row, first, count in zip(batch.rows, batch.firsts, batch.counts, strict=True):
            aligned.append((row, tokenizer.decode(batch.pieces[first : first + count]).strip()))
    expected = [tokenizer.mask_token if masked else word[0] for words in found for word in words]
    assert sorted(aligned) == list(enumerate(expected))
    assert len(expected) == sum(map(len, drawn))
