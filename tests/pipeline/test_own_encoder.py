"""An encoder that a user trains further, on approved senses."""

import shutil
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from curating import lines, members, senses
from safetensors.torch import save_file
from sklearn.metrics.pairwise import paired_cosine_distances

from lexbuild import LexbuildError
from lexbuild.curation.changes import AddSense, EditSense
from lexbuild.methods.encoding import tuned
from lexbuild.methods.encoding.encoder import Encoder
from lexbuild.methods.encoding.identity import EncoderIdentity, same_vectors
from lexbuild.methods.encoding.tuned import TUNED_FILE, is_tuned, shipped_tuning
from lexbuild.methods.encoding.tuned_checkpoint import TunedCheckpoint
from lexbuild.methods.nouns.heads import Heads
from lexbuild.methods.nouns.supervision import SHIPPED_HEADS
from lexbuild.methods.senses import thesaurus
from lexbuild.methods.tuning.checking import compare
from lexbuild.methods.tuning.further import train_further
from lexbuild.methods.tuning.material import ApprovedSense, VerbInText, make_material
from lexbuild.methods.tuning.weights import load_weights, save_weights
from lexbuild.model.sentence import Sentence, Token
from lexbuild.model.vectors import Target
from lexbuild.pipeline.own_encoder import read_approved_verbs
from lexbuild.progress import Progress
from lexbuild.settings import TUNED_ENCODER, read_settings
from lexbuild.store.named_files import mentions_in_settings

VERB, NOUN = Target(3, 7, "VERB"), Target(11, 15, "NOUN")


def sense_with(objects, gloss):
    texts = [f"Il vole {words}." for words in objects.split(", ")]
    return ApprovedSense([VerbInText(text, VERB) for text in texts], gloss)


@pytest.fixture(scope="module")
def material():
    """A distinction that the shipped encoder does not make."""
    of_money = sense_with("un euro, un sou, un chèque, un billet", "Prendre de l'argent.")
    of_food = sense_with("un pain, un fruit, un gâteau, un œuf", "Prendre à manger.")
    noun = Token(11, 15, "vélo", "vélo", "NOUN", "_", -1, "obj")
    sentences = [Sentence(f"Il {verb} un vélo.", [noun]) for verb in ("veut", "voit")]
    tokenizer = TunedCheckpoint(shipped_tuning()).piece_tokenizer
    return make_material({"voler": [of_money, of_food]}, sentences, tokenizer)


@pytest.fixture(scope="module")
def trained(material, tmp_path_factory):
    tuning = shipped_tuning()
    network, shipped = load_weights(tuning), load_weights(tuning)
    losses = train_further(
        network, shipped, material, cut=tuning.cut, steps=5, progress=Progress(quiet=True)
    )
    file = tmp_path_factory.mktemp("trained") / "own.safetensors"
    save_weights(network, tuning.cut, file, origin=tuning.digest)
    return SimpleNamespace(network=network, losses=losses, file=file)


@pytest.mark.slow
def test_the_loss_falls(trained):
    assert trained.losses[-1] < 0.9 * trained.losses[0]


@pytest.mark.slow
def test_held_out_lines_are_not_taught(material):
    [taught], [checked] = material.taught_verbs, material.checked_verbs
    assert [sense.uses for sense in taught] == [[0, 1, 2], [5, 6, 7]]
    assert [sense.held_out for sense in checked] == [[3], [8]]


@pytest.mark.slow
def test_the_file_gives_the_trained_vectors_and_leaves_nouns_where_they_were(material, trained):
    texts, words = ["Il vole un euro.", "Il veut un vélo."], [[VERB], [NOUN]]
    own = Encoder(str(trained.file), "fp32", "cpu").encode(texts, words)
    shipped = Encoder(TUNED_ENCODER, "fp32", "cpu").encode(texts, words)
    with torch.no_grad():
        in_memory = trained.network.verb_vectors(
            trained.network.read(material.words, np.array([0]))
        )

    verb_moved, noun_moved = paired_cosine_distances(own, shipped)
    assert paired_cosine_distances(own[:1], in_memory)[0] < 0.001 < 0.01 < verb_moved
    assert noun_moved < 0.01


@pytest.mark.slow
def test_heads_and_a_thesaurus_of_the_shipped_encoder_read_its_vectors(
    trained, tmp_path, monkeypatch
):
    own, shipped = Encoder(str(trained.file)).key, Encoder(TUNED_ENCODER).key
    assert EncoderIdentity.from_key(own).key == own
    assert is_tuned(own)
    assert not same_vectors(own, shipped)

    assert replace(Heads.load(SHIPPED_HEADS), encoder_key=shipped).reads(own)
    file = tmp_path / "thesaurus.npz"
    thesaurus.save_thesaurus([thesaurus.SynonymSet(["voler"], np.ones(3))], file, shipped)
    monkeypatch.setattr(thesaurus, "thesaurus_file", lambda _: file)
    assert "voler" in thesaurus.load_thesaurus("fr", own)


@pytest.mark.slow
def test_a_file_that_cannot_be_trusted_is_refused(trained, tmp_path, monkeypatch):
    file = tmp_path / "own.safetensors"

    def is_refused(cause):
        with pytest.raises(LexbuildError, match=cause):
            Encoder(str(file))

    is_refused("own.safetensors is missing or damaged")
    file.write_bytes(trained.file.read_bytes()[:-4] + b"abcd")
    is_refused("has been changed")
    save_file({"weight": torch.ones(1)}, file)
    is_refused("not an encoder of lexbuild's")
    shutil.copy(trained.file, file)
    monkeypatch.setattr(tuned, "shipped_tuning", lambda: SimpleNamespace(digest="newer"))
    is_refused("another version of lexbuild")


def test_the_file_is_a_path_to_settings_and_backups_even_when_it_is_missing(tmp_path):
    settings = tmp_path / "lexbuild.toml"
    settings.write_text('[build]\nencoder = "own.safetensors"')
    [mention] = mentions_in_settings({"encoder": "own.safetensors"}, tmp_path)
    assert read_settings(settings, {}).encoder == mention.path == str(tmp_path / "own.safetensors")
    with pytest.raises(LexbuildError, match="learns from no labelled data"):
        read_settings(settings, {"recipe": "seeds"})


def test_a_gain_that_chance_could_explain_is_not_called_one():
    assert compare([False] * 3 + [True] * 9, [True] * 12).verdict == "unclear"
    assert compare([False] * 8, [True] * 8).verdict == "better"
    assert compare([True] * 8, [False] * 8).verdict == "worse"


def test_no_file_is_overwritten(empty):
    with pytest.raises(LexbuildError, match="Give a new name"):
        empty.verbs.train_encoder(TUNED_FILE)


def test_only_approved_senses_and_placed_lines_teach(demo_copy, tmp_path):
    approved = next(iter(senses(demo_copy, "voler")))
    demo_copy.decide(EditSense(approved, status="approved", gloss="Un sens."))
    placed = [line for line, sense in lines(demo_copy, "porter").items() if sense]
    demo_copy.decide(AddSense("porter", occurrences=placed[:2]))
    [rejected] = demo_copy.decide(AddSense("porter", occurrences=placed[2:3])).new_senses
    demo_copy.decide(EditSense(rejected, status="rejected"))

    with demo_copy.database.snapshot() as connection:
        verbs = read_approved_verbs(connection)

    found = {lemma: [(len(one.lines), one.gloss) for one in verbs[lemma]] for lemma in verbs}
    assert found == {
        "porter": [(2, None)],
        "voler": [(len(members(demo_copy, approved)), "Un sens.")],
    }
    with pytest.raises(LexbuildError, match=r"too few approved senses.*this lexicon has 0"):
        demo_copy.verbs.train_encoder(tmp_path / "own.safetensors")
    assert not (tmp_path / "own.safetensors").exists()


def test_a_lexicon_trains_and_reports_on_its_held_out_lines(demo_copy, tmp_path, monkeypatch):
    monkeypatch.setattr("lexbuild.pipeline.own_encoder._ORDINARY_SENTENCES", 10)
    query = """SELECT lemma, array_agg(occurrence_id) AS ids FROM concordance
               WHERE sense_id IS NOT NULL GROUP BY lemma ORDER BY count(*) DESC LIMIT 5"""
    for verb in demo_copy.sql(query):
        halves = verb["ids"][:4], verb["ids"][4:8]
        demo_copy.decide(*(AddSense(verb["lemma"], occurrences=half) for half in halves))

    trained = demo_copy.verbs.train_encoder(tmp_path / "own.safetensors", steps=1)

    assert trained.check.held_out_lines == 10
    assert trained.check.nouns_in_same_class >= 0.8 * trained.check.nouns > 0
    assert is_tuned(Encoder(str(trained.path)).key)
