"""Clauses that the parser gets wrong are read right, by their form or by the verb's habits."""

import pytest
from valency_trees import accepted, analyse, fillers, learn, simple

from lexbuild.model.analysis import Analysis

OTHER_VERBS = [simple("voit=voir", "une maison")] * 100
EACH_OTHER = "Ils/PRON/3/nsubj se/PRON/3/{} {}/VERB.fin/0/root".format
WITH_CLITIC = "Il/PRON/3/nsubj {}/PRON/3/{} {}/VERB.fin/0/root".format

MISPARSED = {
    "the subject after a verb of perception": (
        "regardant=regarder/VERB.Tense=Pres|VerbForm=Part/0/root passer/VERB.inf/1/xcomp "
        "le/DET/4/det public/NOUN/2/obj",
        "passer subj subj=public",
    ),
    "a pronoun before an inverted subject": (
        "Non/ADV/4/advmod !/PUNCT/4/punct m'/PRON/4/nsubj écriai=écrier/VERB.fin/0/root "
        "-je/PRON/4/nsubj",
        "écrier subj+refl+ccomp",
    ),
    "a dative that could be an object": (
        "Tu/PRON/3/nsubj me/PRON/3/obj manques=manquer/VERB.fin/0/root",
        "manquer subj+obl:à",
    ),
    "de and a bare noun": (
        "Il/PRON/2/nsubj manque=manquer/VERB.fin/0/root de/ADP/4/case courage/NOUN/2/obj",
        "manquer subj+obl:de",
    ),
    "the time that is spent": (
        "Il/PRON/3/nsubj avait=avoir/AUX.fin/3/aux:tense passé=passer/VERB.part/0/root "
        "tout/ADV/3/advmod l'/DET/4/fixed été/NOUN/5/dep",
        "passer subj+obj obj=été",
    ),
    "a compound preposition": (
        "Elle/PRON/2/nsubj tourne=tourner/VERB.fin/0/root autour/ADV/2/advmod de/ADP/6/case "
        "la/DET/6/det terre/NOUN/2/obl:arg",
        "tourner subj",
    ),
    "a subject with no noun": (
        "La/DET/3/det petite/ADJ/3/amod balançait=balancer/VERB.fin/0/root ses/DET/5/det "
        "pieds=pied/NOUN.pl/3/obj",
        "balancer subj+obj obj=pied",
    ),
    "a negative order": (
        "N'/ADV/2/advmod expose=exposer/VERB.fin/0/root pas/ADV/2/advmod ton/DET/5/det "
        "dos/NOUN/2/obj",
        "exposer subj+obj obj=dos",
    ),
    "a verb that lends its subject to an impersonal one": (
        "Il/PRON/2/nsubj cesse=cesser/VERB.fin/0/root de/ADP/4/mark pleuvoir/VERB.inf/2/xcomp",
        "cesser subj+xcomp:de",
    ),
    "an infinitive after an aside": (
        "Je/PRON/2/nsubj propose=proposer/VERB.fin/0/root ,/PUNCT/2/punct monsieur/NOUN/2/vocative "
        ",/PUNCT/2/punct de/ADP/7/mark partir/VERB.inf/2/xcomp",
        "proposer subj+xcomp:de",
    ),
}


@pytest.mark.parametrize(("words", "expected"), MISPARSED.values(), ids=MISPARSED)
def test_a_misparsed_clause_gets_its_frame_with_no_corpus(words, expected):
    lemma, frame, *filled = expected.split()
    analysis = analyse(lemma, words)
    assert analysis.frame == frame
    assert dict(pair.split("=") for pair in filled).items() <= fillers(analysis).items()


def test_se_parlent_and_se_telephonent_get_the_same_frame():
    speak = analyse("parler", EACH_OTHER("expl:comp", "parlent=parler"))
    phone = analyse("téléphoner", EACH_OTHER("obj", "téléphonent=téléphoner"))
    assert speak.frame == phone.frame == "subj+obl:à"
    assert speak.in_sense("pronominal").frame == "subj+obl:à"


def test_the_corpus_tells_that_a_mutual_se_is_a_dative():
    answer = EACH_OTHER("obj", "répondent=répondre")
    corpus = [WITH_CLITIC("lui", "iobj", "répond=répondre")] * 10 + [answer] * 3
    assert analyse(learn("répondre", corpus), answer).frame == "subj+obl:à"


def test_a_neuter_le_does_not_make_vous_an_object():
    swears_that = (
        "Il/PRON/2/nsubj jure=jurer/VERB.fin/0/root qu'/SCONJ/5/mark il/PRON/5/nsubj "
        "dort=dormir/VERB.fin/2/ccomp"
    )
    swears_it = "Il/PRON/4/nsubj vous/PRON/4/obj le/PRON/4/obj jure=jurer/VERB.fin/0/root"
    corpus = [swears_that] * 10 + [swears_it] * 5 + [WITH_CLITIC("le", "obj", "jure=jurer")] * 8
    swears_to_you = WITH_CLITIC("vous", "obj", "jure=jurer")
    assert analyse(learn("jurer", corpus), swears_to_you).frame == "subj+obl:à"


def test_bare_nouns_after_de_show_that_du_is_no_article():
    lacks_bread = simple("manque=manquer", "du pain")
    corpus = [simple("manque=manquer", "de courage")] * 10 + [simple("manque=manquer", "un train")]
    assert analyse(learn("manquer", [*corpus, lacks_bread]), lacks_bread).frame == "subj+obl:de"


def test_a_recipient_shows_that_du_is_an_article():
    steals = simple("vole=voler", "de la marchandise", "à un ami")
    corpus = [simple("vole=voler", "un livre")] * 8 + [simple("vole=voler", "de une branche")] * 2
    verb = learn("voler", [*corpus, steals])
    assert analyse(verb, steals, types={"ami": "person"}).frame == "subj+obj+obl:à"


def test_the_habits_of_a_verb_take_back_what_the_parser_gave_to_its_object():
    under_object = (
        "Paul/PROPN/2/nsubj {}/VERB.fin/0/root un/DET/4/det ami/NOUN/2/obj de/ADP/7/case "
        "son/DET/7/det travail/NOUN/4/nmod"
    ).format
    deprives = [simple("prive=priver", "un enfant", "de un dessert")] * 30
    meets = [simple("rencontre=rencontrer", "un enfant")] * 30
    assert analyse(learn("priver", deprives), under_object("prive=priver")).frame == (
        "subj+obj+obl:de"
    )
    assert analyse(learn("rencontrer", meets), under_object("rencontre=rencontrer")).frame == (
        "subj+obj"
    )


def test_a_lost_infinitive_makes_no_second_frame():
    tries = (
        "Il/PRON/3/nsubj s'/PRON/3/expl:pv efforce=efforcer/VERB.fin/0/root de/ADP/5/mark "
        "sourire/VERB.inf/3/xcomp"
    )
    with_copula = (
        "Il/PRON/3/nsubj s'/PRON/3/expl:pv efforce=efforcer/VERB.fin/0/root d'/ADP/6/case "
        "être/AUX/6/cop bref/ADJ/3/obl:arg"
    )
    lost = simple("efforce=efforcer", se=True)
    verb = learn("efforcer", [tries] * 80 + [with_copula] * 15 + [lost] * 5 + OTHER_VERBS)
    assert accepted(verb) == {"subj+refl+xcomp:de"}


def test_a_rare_se_with_a_thing_for_subject_stays_pronominal():
    verb = learn("garnir", [simple("garnit=garnir", "un plat")] * 200)
    fills_up = simple("garnit=garnir", subject="salle/NOUN", se=True)
    assert analyse(verb, fills_up, types={"salle": "artifact"}).frame == "subj+refl"


def test_an_english_particle_is_found_though_parsed_as_an_adverb():
    goes_back = "We/PRON/2/nsubj go/VERB.fin/0/root back/ADV/2/advmod"
    assert analyse("go", goes_back, "en").frame == "subj+prt:back"


def test_an_analysis_that_was_stored_without_doubtful_obliques_is_read():
    stored = '["subj",null,[["subj","name","Paul"]],true,"active",""]'
    assert Analysis.unpack(stored).doubtful == ()
    assert Analysis.unpack(stored).pack() == stored
