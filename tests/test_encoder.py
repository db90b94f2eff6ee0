import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoModel, AutoTokenizer, T5Config, T5Model

from lexbuild import LexbuildError
from lexbuild.encoding.encoder import Encoder
from lexbuild.encoding.pieces import Splitter
from lexbuild.encoding.vectors import Target, VectorStore, vector_keys, write_shard
from lexbuild.senses.space import unit
from lexbuild.settings import DEFAULT_ENCODER

TEXTS = [
    "Le Sénat a adopté la loi.",
    "Les hirondelles volent bas avant l'orage.",
    "On lui a subtilisé son portefeuille dans le métro, hier soir, vers onze heures.",
]
WORDS = [("adopté", "loi"), ("volent", "hirondelles"), ("subtilisé", "portefeuille")]


def target(text, word, pos):
    return Target(text.rindex(word), text.rindex(word) + len(word), pos)


TARGETS = [
    [target(text, verb, "VERB"), target(text, noun, "NOUN")]
    for text, (verb, noun) in zip(TEXTS, WORDS, strict=True)
]


@pytest.fixture(scope="module")
def tokenizer():
    return AutoTokenizer.from_pretrained(DEFAULT_ENCODER)


@pytest.fixture(scope="module")
def fast():
    return Encoder(DEFAULT_ENCODER, device="cpu")


@pytest.fixture(scope="module")
def reference(tokenizer):
    """What transformers itself gives, one sentence at a time."""
    model, rows = AutoModel.from_pretrained(DEFAULT_ENCODER), []
    for text, targets in zip(TEXTS, TARGETS, strict=True):
        pieces = tokenizer(text, return_tensors="pt")
        with torch.inference_mode():
            states = torch.cat(model(**pieces, output_hidden_states=True).hidden_states)
        for start, end, pos in targets:
            chosen = states[8:12] if pos == "VERB" else states[:12]
            own = slice(pieces.char_to_token(start), pieces.char_to_token(end - 1) + 1)
            rows.append(chosen[:, own].mean((0, 1)).numpy())
    return np.array(rows)


def test_full_precision_agrees_with_transformers(reference):
    vectors = Encoder(DEFAULT_ENCODER, "fp32").encode(TEXTS, TARGETS)
    np.testing.assert_allclose(vectors, reference, rtol=2e-3, atol=2e-3)


def test_the_default_precision_stays_close(fast, reference):
    centre = reference.mean(0)
    cosines = (unit(fast.encode(TEXTS, TARGETS) - centre) * unit(reference - centre)).sum(1)
    assert cosines.min() > 0.97


def test_a_vector_does_not_depend_on_its_batch(fast):
    together = fast.encode(TEXTS * 40, TARGETS * 40)
    np.testing.assert_allclose(fast.encode(TEXTS[1:2], TARGETS[1:2]), together[2:4], atol=0.05)


def test_a_word_at_the_end_of_a_long_sentence_gets_its_own_vector(fast):
    text = "Il pleuvait sur la ville, " * 80 + TEXTS[2]
    vector = fast.encode([text], [[target(text, "portefeuille", "NOUN")]])[0].astype(np.float32)
    short = fast.encode(TEXTS, TARGETS).astype(np.float32)
    assert np.linalg.norm(short - vector, axis=1).argmin() == 5


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.text("abéœ", min_size=1, max_size=5), min_size=1, max_size=40))
def test_every_word_is_aligned_with_its_pieces_in_some_window(tokenizer, words):
    starts = np.cumsum([0] + [len(word) + 1 for word in words]).tolist()
    spans = [(start, start + len(word)) for start, word in zip(starts, words, strict=False)]
    found = {}
    for window in Splitter(tokenizer, 34).windows([" ".join(words)], [spans]):
        assert len(window.pieces) <= 34
        for row, pieces in window.words:
            found[row] = tokenizer.decode([window.pieces[n] for n in pieces]).strip()
    assert found == dict(enumerate(words))


def test_an_encoder_decoder_in_a_folder_works(tokenizer, tmp_path):
    sizes = {"d_model": 8, "d_kv": 4, "d_ff": 8, "num_layers": 2, "num_heads": 2}
    T5Model(T5Config(vocab_size=len(tokenizer), **sizes)).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    encoder = Encoder(str(tmp_path), precision="fp32")
    vectors = encoder.encode(TEXTS, TARGETS)
    assert vectors.shape == (6, 8)
    np.testing.assert_allclose(encoder.encode(TEXTS[:1], TARGETS[:1]), vectors[:2], atol=1e-2)


def test_a_folder_without_a_model_names_the_option(tmp_path):
    with pytest.raises(LexbuildError, match="--encoder"):
        Encoder(str(tmp_path))


def test_the_store_reads_rows_across_shards(tmp_path):
    keys = vector_keys([-5, -5, 7, 2**62], [0, 3, 0, 9], [2, 6, 2, 12], [True, False, True, True])
    vectors = np.arange(12, dtype=np.float16).reshape(4, 3)
    shards = [write_shard(tmp_path, keys[part], vectors[part]) for part in ([0, 1], [2, 3])]
    store = VectorStore(tmp_path, shards)
    np.testing.assert_array_equal(store.read(keys[[3, 0, 2]]), vectors[[3, 0, 2]])
    assert store.contains(vector_keys([7, 7], [0, 0], [2, 2], [True, False])).tolist() == [1, 0]
