"""The French pack finds the verbs that the tagger misses, and those that it invents."""

import pytest
from valency_trees import tree

from lexbuild.languages import load_language

MISSED = {
    "a participle after avoir": (
        "L'/DET/2/det âge/NOUN/5/nsubj l'/PRON/5/obj a=avoir/AUX.fin/5/aux:tense "
        "affaibli/ADJ/0/root",
        "affaiblir",
    ),
    "a participle after s'être": (
        "Il/PRON/4/nsubj s'/PRON/4/expl:comp est=être/AUX.fin/4/aux:tense apaisé/ADJ/0/root",
        "apaiser",
    ),
    "the only word that could be the verb": (
        "Une/DET/3/det légère/ADJ/3/amod clôture/NOUN/0/root ferme/ADJ/3/amod le/DET/6/det "
        "chemin/NOUN/3/nmod qui/PRON/8/nsubj monte=monter/VERB.fin/6/acl:relcl ./PUNCT/3/punct",
        "fermer monter",
    ),
    "a verb after cela": ("Cela/PRON/3/nsubj le/PRON/3/obj renforce/NOUN/0/root", "renforcer"),
}
INVENTED = {
    "a noun after a preposition": "jour/NOUN/0/root de/ADP/3/case paye=payer/VERB.fin/1/acl",
    "a noun after an article": (
        "vers/ADP/3/mark la/PRON/3/obj porte=porter/VERB.fin/0/root ./PUNCT/3/punct"
    ),
    "a participle that only describes": (
        "un/DET/2/det dessin/NOUN/0/root animé=animer/VERB.part/2/acl"
    ),
    "a negation": "ne/ADV/2/advmod point=poindre/VERB.fin/0/root",
}


def verbs_of(words):
    tokens = load_language("fr").correct_parse(tree(words).tokens)
    return [token.lemma for token in tokens if token.pos == "VERB"]


@pytest.mark.parametrize(("words", "verbs"), MISSED.values(), ids=MISSED)
def test_a_missed_verb_is_found(words, verbs):
    assert verbs_of(words) == verbs.split()


@pytest.mark.parametrize("words", INVENTED.values(), ids=INVENTED)
def test_an_invented_verb_is_retagged(words):
    assert verbs_of(words) == []


def test_a_participle_with_a_complement_stays_a_verb():
    words = (
        "un/DET/2/det débat/NOUN/0/root animé=animer/VERB.part/2/acl par/ADP/5/case "
        "Paul/PROPN/3/obl:agent"
    )
    assert verbs_of(words) == ["animer"]


def test_an_infinitive_with_a_ligature_stays_a_verb():
    assert verbs_of("pour/ADP/2/mark œuvrer/VERB.inf/0/root") == ["œuvrer"]


def test_a_pronoun_before_a_verb_is_not_taken_for_an_article():
    assert verbs_of("Il/PRON/3/nsubj la/PRON/3/obj porte=porter/VERB.fin/0/root") == ["porter"]


@pytest.mark.parametrize(
    ("rest", "lemma"),
    [
        ("une/DET/4/det femme/NOUN/2/obj", "voir"),
        ("venir/VERB.inf/2/xcomp", "voir"),
        ("que/SCONJ/5/mark tout/PRON/5/nsubj brûlait=brûler/VERB.fin/2/ccomp", "voir"),
        ("à/ADP/4/case Paris/PROPN/2/obl:arg", "vivre"),
        ("une/DET/4/det aventure/NOUN/2/obj", "vivre"),
    ],
)
def test_vit_is_voir_or_vivre_by_what_follows(rest, lemma):
    assert verbs_of(f"Il/PRON/2/nsubj vit=vivre/VERB.fin/0/root {rest}")[0] == lemma
