import numpy as np
import pytest
import torch
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForMaskedLM,
    AutoTokenizer,
    T5Config,
    T5Model,
)

from lexbuild import LexbuildError
from lexbuild.methods.encoding.encoder import Encoder
from lexbuild.methods.senses.space import unit
from lexbuild.methods.tuning.pretrained import MINILM
from lexbuild.model.headword import NOUN, VERB
from lexbuild.model.vectors import Target, vector_keys
from lexbuild.settings import TUNED_ENCODER, XLMR_ENCODER
from lexbuild.store.vector_files import VectorStore, write_shard

pytestmark = pytest.mark.slow

UNTUNED = MINILM.name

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
    return AutoTokenizer.from_pretrained(UNTUNED)


@pytest.fixture(scope="module")
def untuned():
    return Encoder(UNTUNED, device="cpu")


@pytest.fixture(scope="module", params=["tuned", "untuned"])
def fast(request, untuned):
    return Encoder(TUNED_ENCODER, device="cpu") if request.param == "tuned" else untuned


@pytest.fixture(scope="module")
def reference(tokenizer):
    """What transformers itself gives, one sentence at a time."""
    model, rows = AutoModel.from_pretrained(UNTUNED), []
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
    vectors = Encoder(UNTUNED, "fp32").encode(TEXTS, TARGETS)
    np.testing.assert_allclose(vectors, reference, rtol=2e-3, atol=2e-3)


def test_a_text_is_normalised_as_when_the_encoder_was_trained():
    tokenize = Encoder(XLMR_ENCODER).checkpoint.tokenizer.tokenize
    assert tokenize("Il ﬁnit…") == tokenize("Il finit...")


def test_the_default_precision_stays_close(untuned, reference):
    centre = reference.mean(0)
    cosines = (unit(untuned.encode(TEXTS, TARGETS) - centre) * unit(reference - centre)).sum(1)
    assert cosines.min() > 0.97


def test_a_vector_does_not_depend_on_its_batch(fast):
    together = fast.encode(TEXTS * 40, TARGETS * 40)
    np.testing.assert_allclose(fast.encode(TEXTS[1:2], TARGETS[1:2]), together[2:4], atol=0.05)


def test_a_tokenizer_that_asks_to_pad_and_cut_texts_does_neither(untuned):
    texts = [TEXTS[0], TEXTS[0] * 30]
    sizes = untuned.checkpoint.piece_tokenizer.split(texts).sizes
    assert sizes[0] < 10 and sizes[1] > 200


def test_a_word_at_the_end_of_a_long_sentence_gets_its_own_vector(fast):
    text = "Il pleuvait sur la ville, " * 80 + TEXTS[2]
    vector = fast.encode([text], [[target(text, "portefeuille", "NOUN")]])[0].astype(np.float32)
    short = fast.encode(TEXTS, TARGETS).astype(np.float32)
    assert np.linalg.norm(short - vector, axis=1).argmin() == 5


def test_running_out_of_memory_shrinks_the_batch(fast, monkeypatch):
    expected, pool = fast.encode(TEXTS, TARGETS), Encoder._pool

    def cramped(encoder, network, batch, is_verb):
        if len(batch.lengths) > 1:
            raise torch.OutOfMemoryError
        return pool(encoder, network, batch, is_verb)

    monkeypatch.setattr(Encoder, "_pool", cramped)
    monkeypatch.setattr(fast, "batch_pieces", 640)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 1)
    monkeypatch.setattr("lexbuild.methods.encoding.encoder._TEXTS_SPLIT_AT_ONCE", 2)
    np.testing.assert_allclose(fast.encode(TEXTS, TARGETS), expected, atol=0.05)
    assert fast.batch_pieces < 20


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_the_gpu_agrees_with_the_cpu(reference):
    centre, vectors = reference.mean(0), Encoder(UNTUNED).encode(TEXTS, TARGETS)
    assert (unit(vectors - centre) * unit(reference - centre)).sum(1).min() > 0.97


def test_an_encoder_decoder_in_a_folder_works(tokenizer, tmp_path):
    sizes = {"d_model": 8, "d_kv": 4, "d_ff": 8, "num_layers": 2, "num_heads": 2}
    T5Model(T5Config(vocab_size=len(tokenizer), **sizes)).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    encoder = Encoder(str(tmp_path), precision="fp32")
    vectors = encoder.encode(TEXTS, TARGETS)
    assert vectors.shape == (6, 8)
    np.testing.assert_allclose(encoder.encode(TEXTS[:1], TARGETS[:1]), vectors[:2], atol=1e-2)


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta"])
def test_a_checkpoint_with_a_head_agrees_with_transformers(tokenizer, tmp_path, kind):
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 2}
    config = AutoConfig.for_model(kind, vocab_size=len(tokenizer), num_hidden_layers=2, **sizes)
    model = AutoModelForMaskedLM.from_config(config)
    model.eval().save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    vector = Encoder(str(tmp_path), "fp32").encode(["La loi"], [[Target(3, 6, "NOUN")]])[0]
    with torch.inference_mode():
        states = model(**tokenizer("La loi", return_tensors="pt"), output_hidden_states=True)
    np.testing.assert_allclose(vector, torch.cat(states.hidden_states)[:, 2].mean(0), atol=2e-3)


def test_a_folder_without_a_model_names_the_option(tmp_path):
    with pytest.raises(LexbuildError, match="--encoder"):
        Encoder(str(tmp_path))


def test_the_store_reads_rows_across_shards(tmp_path):
    keys = vector_keys([-5, -5, 7, 2**62], [0, 3, 0, 9], [2, 6, 2, 12], [VERB, NOUN, VERB, VERB])
    vectors = np.arange(12, dtype=np.float16).reshape(4, 3)
    shards = [
        write_shard(tmp_path, keys[part], vectors[part], keys[part]) for part in ([0, 1], [2, 3])
    ]
    store = VectorStore(tmp_path, shards)
    np.testing.assert_array_equal(store.read(keys[[3, 0, 2]]), vectors[[3, 0, 2]])
    assert store.contains(vector_keys([7, 7], [0, 0], [2, 2], [VERB, NOUN])).tolist() == [1, 0]
