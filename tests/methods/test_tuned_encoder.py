"""The default encoder: XLM-R with the shipped difference."""

import re

import numpy as np
import pytest
import torch
from sklearn.metrics.pairwise import paired_cosine_distances
from transformers import AutoModel

from lexbuild import LexbuildError
from lexbuild.methods.encoding import tuned_checkpoint
from lexbuild.methods.encoding.definitions import encode_definitions
from lexbuild.methods.encoding.encoder import Encoder
from lexbuild.methods.encoding.identity import same_vectors
from lexbuild.methods.encoding.pieces import Splitter
from lexbuild.methods.encoding.tuned import TUNED_FILE, Tuning, is_tuned, shipped_tuning
from lexbuild.model.vectors import Target
from lexbuild.settings import TUNED_ENCODER, read_settings
from training.hub import hub_tokenizer

TEXT = "L’hirondelle a subtilisé le ver."
WORDS = [Target(15, 24, "VERB"), Target(2, 12, "NOUN")]


@pytest.fixture(scope="module")
def exact():
    return Encoder(TUNED_ENCODER, "fp32", "cpu")


@pytest.mark.slow
def test_vectors_are_those_of_transformers_with_the_difference_added(exact):
    tuning = shipped_tuning()
    model = AutoModel.from_pretrained(tuning.base_model, revision=tuning.base_revision)
    pieces = hub_tokenizer().encode(TEXT.replace("’", "'"))
    with torch.inference_mode():
        for name, weight in model.state_dict().items():
            if tuning.difference(name) is not None:
                weight += torch.from_numpy(tuning.difference(name))
        output = model(torch.tensor([pieces.ids]), output_hidden_states=True)
    states = torch.cat(output.hidden_states).numpy()

    def state_of(word, layers):
        own = slice(pieces.char_to_token(word.start), pieces.char_to_token(word.end - 1) + 1)
        return states[layers, own].mean((0, 1))

    verb = tuning.verb_map(state_of(WORDS[0], tuning.verb_layers))
    noun = state_of(WORDS[1], tuning.noun_layers)
    np.testing.assert_allclose(exact.encode([TEXT], [WORDS]), [verb, noun], rtol=2e-3, atol=2e-3)


@pytest.mark.slow
def test_a_definition_has_the_vector_of_its_headword_before_its_gloss(exact):
    vectors = encode_definitions(exact, [("voler", "Dérober."), ("s'envoler", "Partir.")])
    texts = ["voler : Dérober.", "s'envoler : Partir."]
    expected = exact.encode(texts, [[Target(0, 5, "VERB")], [Target(0, 9, "VERB")]])
    np.testing.assert_array_equal(vectors, expected)


@pytest.mark.slow
def test_the_name_on_the_hub_gives_the_untuned_model(exact):
    untuned = Encoder(shipped_tuning().base_model, "fp32", "cpu")
    assert is_tuned(exact.key)
    assert not is_tuned(untuned.key)
    assert not same_vectors(exact.key, untuned.key)


@pytest.mark.slow
def test_the_default_precision_stays_close_in_any_script(exact):
    texts = [TEXT, "Le 3/4/1999, [SIC] 12 500 € VOLÉS !", "Он украл часы.", "他偷了我的手表。"]
    words = [[Target(start, start + 2, pos) for start in (0, 5) for pos in ("VERB", "NOUN")]] * 4
    fast = Encoder(TUNED_ENCODER, device="cpu").encode(texts, words)
    assert paired_cosine_distances(fast, exact.encode(texts, words)).max() < 0.02


@pytest.mark.slow
def test_prepared_weights_are_read_back_and_made_again_if_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr(tuned_checkpoint, "user_cache_path", lambda _: tmp_path)
    checkpoint, made = tuned_checkpoint.TunedCheckpoint(shipped_tuning()), []

    def prepare():
        made.append({"layer": torch.arange(3)})
        return made[-1]

    for _ in range(2):
        assert checkpoint.int8_weights(prepare)["layer"].tolist() == [0, 1, 2]
    assert len(made) == 1
    (file,) = tmp_path.glob("encoders/*")
    file.write_bytes(file.read_bytes()[:-1])
    assert checkpoint.int8_weights(prepare)["layer"].tolist() == [0, 1, 2]
    assert len(made) == 2


@pytest.mark.slow
def test_pieces_lie_at_the_same_places_in_a_few_texts_as_in_many(exact):
    # The third gains as many characters from its ellipsis as it loses spaces.
    texts = [TEXT, "Il ﬁnit l'œuvre.", "Oui… un   ver.", "Un 𒀀𒀀 ici.", "a\u200d b", "\u200d", ""]
    tokenizer = exact.checkpoint.piece_tokenizer
    for of_few, of_many in zip(tokenizer.split(texts), tokenizer.split(texts * 10), strict=True):
        assert of_many.tolist() == of_few.tolist() * 10


@pytest.mark.slow
def test_a_word_has_the_pieces_that_it_had_in_training(exact):
    text = "Il écrit qu'Œdipe a ôté 12 œufs à l'Ÿ."
    pieces = hub_tokenizer().encode(text, add_special_tokens=False)
    words = [word.span() for word in re.finditer(r"\w+", text)]
    windows = Splitter(exact.checkpoint.piece_tokenizer, 256).windows([text], [words])
    assert "▁" in pieces.tokens
    assert windows.pieces[1:-1].tolist() == pieces.ids
    assert (windows.firsts - 1).tolist() == [pieces.char_to_token(start) for start, _ in words]


def test_a_model_that_cannot_be_fetched_says_what_to_do(monkeypatch):
    def refuse(*_, **__):
        raise OSError("There is no network.")

    monkeypatch.setattr(tuned_checkpoint, "hf_hub_download", refuse)
    with pytest.raises(LexbuildError, match="Install without a network"):
        Encoder(TUNED_ENCODER)


@pytest.mark.slow
def test_new_weights_make_another_encoder(exact, tmp_path, monkeypatch):
    changed = tmp_path / "tuned.safetensors"
    changed.write_bytes(TUNED_FILE.read_bytes()[:-4] + b"abcd")
    monkeypatch.setattr("lexbuild.methods.encoding.tuned.shipped_tuning", lambda: Tuning(changed))
    assert not same_vectors(Encoder(TUNED_ENCODER, "fp32", "cpu").key, exact.key)


def test_a_damaged_file_of_weights_is_named(tmp_path):
    (tmp_path / "tuned.safetensors").write_bytes(TUNED_FILE.read_bytes()[:1000])
    with pytest.raises(LexbuildError, match=r"tuned\.safetensors is missing or damaged"):
        Tuning(tmp_path / "tuned.safetensors")


@pytest.mark.parametrize("recipe", ["seeds", "paper"])
def test_a_recipe_without_labels_refuses_the_tuned_encoder(tmp_path, recipe):
    file = tmp_path / "lexbuild.toml"
    assert read_settings(file, {"recipe": recipe}).encoder != TUNED_ENCODER
    with pytest.raises(LexbuildError, match="learns from no labelled data"):
        read_settings(file, {"recipe": recipe, "encoder": TUNED_ENCODER})


def test_a_folder_with_the_tuned_encoders_name_is_not_taken_for_it(tmp_path, monkeypatch):
    (tmp_path / TUNED_ENCODER).mkdir()
    monkeypatch.chdir(tmp_path)
    file = tmp_path / "lexbuild.toml"
    assert read_settings(file, {"encoder": TUNED_ENCODER}).encoder == TUNED_ENCODER
    as_a_path = read_settings(file, {"encoder": f"./{TUNED_ENCODER}"})
    assert as_a_path.encoder == str(tmp_path / TUNED_ENCODER)
