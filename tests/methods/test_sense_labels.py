import numpy as np
import pytest

from lexbuild.methods.encoding.encoder import Encoder
from lexbuild.methods.senses.labels import label_senses
from lexbuild.methods.senses.links import SenseProfile, link_senses
from lexbuild.methods.senses.thesaurus import SynonymSet, index_sets, load_antonyms, load_thesaurus
from lexbuild.settings import TUNED_ENCODER

DIRECTIONS = np.eye(4)
FRENCH_ANTONYMS = load_antonyms("fr")


def sense(lemma, direction, *fillers, size=50, **fields):
    profile = SenseProfile(
        lemma=lemma,
        form=lemma,
        citation=lemma,
        construction=lemma,
        pattern="",
        centroid=DIRECTIONS[direction],
        valency=np.zeros(1),
        size=size,
        fillers=dict.fromkeys(fillers, 5),
    )
    return profile._replace(**fields)


def labels_of(senses, sets=(), antonyms=FRENCH_ANTONYMS):
    thesaurus = index_sets([SynonymSet(words, DIRECTIONS[direction]) for words, direction in sets])
    return label_senses(senses, link_senses(senses), thesaurus, antonyms)


def test_a_sense_gets_the_synonyms_of_the_nearest_definition_and_none_of_a_distant_one():
    sets = [(["voler", "dérober", "chiper"], 0), (["planer", "voler"], 1)]
    senses = [sense("voler", 0, "montre"), sense("voler", 1), sense("voler", 2, "éclat")]
    assert labels_of(senses, sets) == ["dérober, chiper (montre)", "planer", "~ (éclat)"]


def test_labels_name_neighbours_and_tell_siblings_apart():
    senses = [sense("voler", 0, "montre"), sense("voler", 1), sense("voler", 2), sense("voler", 3)]
    senses += [sense("dérober", 0), sense("planer", 1)]
    assert labels_of(senses)[:4] == ["dérober (montre)", "planer", "~", "~ [2]"]


def test_a_label_never_has_the_headword():
    waiting = sense("attendre", 0, construction="s'attendre à")
    sets = [(["attendre", "s'attendre à", "prévoir"], 1)]
    assert labels_of([waiting, sense("attendre", 1)], sets) == ["s'~ à", "prévoir"]


def test_a_sense_with_no_telling_word_is_labelled_with_its_pattern():
    assert labels_of([sense("voler", 0, pattern="qqn ~ qqch")]) == ["qqn ~ qqch"]


@pytest.mark.parametrize(
    ("language", "verb", "opposite", "form"),
    [
        ("fr", "sourire", "pleurer", "pleurer"),
        ("fr", "éveiller", "évanouir", "s'évanouir"),
        ("fr", "libérer", "incarcérer", "incarcérer"),
        ("en", "sell", "buy", "buy up"),
        ("es", "vender", "comprar", "comprar"),
    ],
)
def test_a_label_never_has_an_antonym(language, verb, opposite, form):
    senses = [sense(verb, 0), sense(opposite, 0, form=form)]
    assert labels_of(senses, antonyms={"other": {"words"}})[0] == form
    assert labels_of(senses, antonyms=load_antonyms(language))[0] == "~"


def test_a_rare_verb_is_not_named_after_its_lookalikes():
    crowd = [sense(lemma, 0, size=5) for lemma in ("éborgner", "égayer", "étaler", "ériger")]
    crowd += [sense(f"é{n}", 0, size=5) for n in range(30)]
    crowd += [sense(lemma, 0, "mur", "plafond", size=5) for lemma in ("décorer", "orner")]
    labels = labels_of(crowd)
    assert (labels[0], labels[-2]) == ("~", "orner (mur, plafond)")


def test_the_thesaurus_is_that_of_the_shipped_weights_and_of_no_others():
    key = Encoder(TUNED_ENCODER).key
    assert "se livrer" in load_thesaurus("fr", key), "Run: python -m training.senses"
    assert load_thesaurus("fr", key.replace("+", "+0")) == {}
