"""Clauses are normalised from correct trees, with nothing known of the verb."""

import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from valency_trees import analyse, clause_of, fillers, tree

from lexbuild.languages import load_language
from lexbuild.methods.valency import analyse_clause, read_clauses
from lexbuild.model.analysis import Analysis
from lexbuild.model.frames import frame_of
from lexbuild.model.sentence import NO_SYNTAX, Sentence
from lexbuild.model.valency import Valency

FRENCH = {
    "passive": (
        "La/DET/2/det loi/NOUN/5/nsubj:pass a=avoir/AUX.fin/5/aux:tense "
        "été=être/AUX.part/5/aux:pass "
        "adoptée=adopter/VERB.part/0/root par/ADP/8/case le/DET/8/det Sénat/PROPN/5/obl:agent",
        "adopter subj+obj subj=Sénat obj=loi",
    ),
    "two clitics": (
        "Elle/PRON/4/nsubj le/PRON/4/obj lui/PRON/4/iobj donne=donner/VERB.fin/0/root",
        "donner subj+obj+obl:à",
    ),
    "two enclitics": (
        "Donne=donner/VERB.fin/0/root -le/PRON/1/obj -moi/PRON/1/iobj",
        "donner subj+obj+obl:à",
    ),
    "oblique en": (
        "Il/PRON/3/nsubj en/PRON/3/iobj parle=parler/VERB.fin/0/root",
        "parler subj+obl:de",
    ),
    "dont": (
        "le/DET/2/det livre/NOUN/0/root dont/PRON/5/iobj il/PRON/5/nsubj "
        "parle=parler/VERB.fin/2/acl:relcl",
        "parler subj+obl:de obl:de=livre",
    ),
    "dont of the subject": (
        "le/DET/2/det roi/NOUN/0/root dont/PRON/5/nmod le/DET/5/det fils/NOUN/6/nsubj "
        "dort=dormir/VERB.fin/2/acl:relcl",
        "dormir subj subj=fils",
    ),
    "quantitative en": (
        "Il/PRON/3/nsubj en/PRON/3/iobj mange=manger/VERB.fin/0/root trois/NUM/3/obj",
        "manger subj+obj",
    ),
    "partitive": (
        "Il/PRON/2/nsubj mange=manger/VERB.fin/0/root du/DET/4/det pain/NOUN/2/obj",
        "manger subj+obj obj=pain",
    ),
    "plural indefinite": (
        "Il/PRON/3/nsubj a=avoir/AUX.fin/3/aux:tense acheté=acheter/VERB.part/0/root des/DET/5/det "
        "pommes=pomme/NOUN.pl/3/obj",
        "acheter subj+obj obj=pomme",
    ),
    "quantifier": (
        "Il/PRON/2/nsubj lit=lire/VERB.fin/0/root beaucoup/ADV/2/obj de/ADP/5/case "
        "romans=roman/NOUN.pl/3/obl:arg",
        "lire subj+obj obj=roman",
    ),
    "y": ("Elle/PRON/3/nsubj y/PRON/3/iobj pense=penser/VERB.fin/0/root", "penser subj+obl:à"),
    "contraction": (
        "Elle/PRON/2/nsubj pense=penser/VERB.fin/0/root aux/ADP/4/case vacances/NOUN/2/obl:arg",
        "penser subj+obl:à obl:à=vacances",
    ),
    "reflexive labelled as an object": (
        "Je/PRON/3/nsubj me/PRON/3/obj souviens=souvenir/VERB.fin/0/root de/ADP/5/case "
        "lui/PRON/3/obl:arg",
        "souvenir subj+refl+obl:de",
    ),
    "me with another subject": (
        "Il/PRON/3/nsubj me/PRON/3/obj voit=voir/VERB.fin/0/root",
        "voir subj+obj",
    ),
    "impersonal pronominal": (
        "Il/PRON/3/expl:subj s'/PRON/3/expl:comp agit=agir/VERB.fin/0/root d'/ADP/6/case "
        "un/DET/6/det accident/NOUN/3/obl:arg",
        "agir expl+refl+obl:de",
    ),
    "impersonal with a clause": (
        "Il/PRON/2/expl:subj faut=falloir/VERB.fin/0/root que/SCONJ/5/mark tu/PRON/5/nsubj "
        "partes=partir/VERB.fin/2/ccomp",
        "falloir expl+ccomp",
    ),
    "impersonal with a clausal subject": (
        "Il/PRON/2/expl:subj urge=urger/VERB.fin/0/root que/SCONJ/5/mark tu/PRON/5/nsubj "
        "partes=partir/VERB.fin/2/csubj",
        "urger expl+ccomp",
    ),
    "infinitive under an impersonal": (
        "Il/PRON/2/expl:subj faut=falloir/VERB.fin/0/root partir/VERB.inf/2/xcomp",
        "partir subj subj=",
    ),
    "impersonal passive": (
        "Il/PRON/5/expl:subj lui/PRON/5/iobj a=avoir/AUX.fin/5/aux:tense "
        "été=être/AUX.part/5/aux:pass permis=permettre/VERB.part/0/root de/ADP/7/mark "
        "partir/VERB.inf/5/xcomp",
        "permettre subj+obl:à+xcomp:de",
    ),
    "causative": (
        "Elle/PRON/3/nsubj:caus fait=faire/AUX.fin/3/aux:caus réparer/VERB.inf/0/root sa/DET/5/det "
        "voiture/NOUN/3/obj par/ADP/7/case Paul/PROPN/3/obl:agent",
        "réparer subj+obj subj=Paul obj=voiture",
    ),
    "causative of an intransitive": (
        "Elle/PRON/3/nsubj:caus fait=faire/AUX.fin/3/aux:caus rire/VERB.inf/0/root "
        "Paul/PROPN/3/obj:agent",
        "rire subj subj=Paul",
    ),
    "object relative": (
        "le/DET/2/det livre/NOUN/0/root que/PRON/5/obj Marie/PROPN/5/nsubj "
        "lit=lire/VERB.fin/2/acl:relcl",
        "lire subj+obj subj=Marie obj=livre",
    ),
    "subject control": (
        "Marie/PROPN/2/nsubj veut=vouloir/VERB.fin/0/root partir/VERB.inf/2/xcomp",
        "partir subj subj=Marie",
    ),
    "object control": (
        "Marie/PROPN/2/nsubj invite=inviter/VERB.fin/0/root Paul/PROPN/2/obj à/ADP/5/mark "
        "partir/VERB.inf/2/xcomp",
        "partir subj subj=Paul",
    ),
    "coordination": (
        "Marie/PROPN/2/nsubj entre=entrer/VERB.fin/0/root et/CCONJ/4/cc "
        "sort=sortir/VERB.fin/2/conj",
        "sortir subj subj=Marie",
    ),
    "predicative": (
        "Ils/PRON/4/nsubj l'/PRON/4/obj ont=avoir/AUX.fin/4/aux:tense élue=élire/VERB.part/0/root "
        "présidente/NOUN/4/xcomp",
        "élire subj+obj+attr attr=présidente",
    ),
    "adjuncts": (
        "Il/PRON/2/nsubj dort=dormir/VERB.fin/0/root à/ADP/4/case midi/NOUN/2/obl:mod "
        "dans/ADP/7/case le/DET/7/det jardin/NOUN/2/obl:mod",
        "dormir subj",
    ),
    "perfect with être": (
        "Marie/PROPN/3/nsubj:pass est=être/AUX.fin/3/aux:pass partie=partir/VERB.part/0/root",
        "partir subj subj=Marie",
    ),
}

ENGLISH = {
    "double object": (
        "She/PRON/2/nsubj gave=give/VERB.fin/0/root him/PRON/2/dative a/DET/5/det book/NOUN/2/dobj",
        "give subj+obj+iobj obj=book iobj=him",
    ),
    "passive of a recipient": (
        "He/PRON/3/nsubjpass was=be/AUX.fin/3/auxpass given=give/VERB.part/0/root a/DET/5/det "
        "book/NOUN/3/dobj by/ADP/3/agent Ann/PROPN/6/pobj",
        "give subj+obj+iobj subj=Ann obj=book iobj=he",
    ),
    "particle": (
        "She/PRON/2/nsubj gave=give/VERB.fin/0/root up/ADP/2/prt hope/NOUN/2/dobj",
        "give subj+prt:up+obj",
    ),
    "preposition before a question": (
        "It/PRON/2/nsubj depends=depend/VERB.fin/0/root on/ADP/2/prep whether/SCONJ/6/mark "
        "you/PRON/6/nsubj come/VERB.fin/3/pcomp",
        "depend subj+obl:on",
    ),
    "relative with no pronoun": (
        "the/DET/2/det book/NOUN/0/root I/PRON/4/nsubj read/VERB.fin/2/relcl",
        "read subj+obj obj=book",
    ),
    "raised object": (
        "I/PRON/2/nsubj want/VERB.fin/0/root Ann/PROPN/5/nsubj to/PART/5/aux go/VERB.inf/2/ccomp",
        "want subj+obj+xcomp:to obj=Ann",
    ),
    "reflexive object": (
        "He/PRON/2/nsubj hurt/VERB.fin/0/root himself/PRON.Reflex=Yes/2/obj",
        "hurt subj+obj",
    ),
}

CASES = {
    "dative case": (
        "Er/PRON/2/nsubj hilft=helfen/VERB.fin/0/root Kindern=Kind/NOUN.Case=Dat/2/obl:arg",
        "helfen subj+obl:dat obl:dat=Kind",
    ),
    "reflexive feature": (
        "Er/PRON/2/nsubj schämt=schämen/VERB.fin/0/root sich/PRON.Reflex=Yes/2/obj",
        "schämen subj+refl",
    ),
}


@pytest.mark.parametrize(
    ("language", "words", "expected"),
    [
        pytest.param(language, *case, id=f"{language} {name}")
        for language, cases in {"fr": FRENCH, "en": ENGLISH, "de": CASES}.items()
        for name, case in cases.items()
    ],
)
def test_a_construction_gives_its_active_frame(language, words, expected):
    lemma, frame, *filled = expected.split()
    use = analyse(lemma, words, language)
    assert use.frame == frame
    assert dict(pair.split("=") for pair in filled).items() <= fillers(use).items()


def test_voice_and_auxiliary_are_recorded():
    assert analyse("adopter", FRENCH["passive"][0]).voice == "passive"
    assert analyse("réparer", FRENCH["causative"][0]).voice == "causative"
    left = analyse("partir", FRENCH["perfect with être"][0])
    assert (left.voice, left.auxiliary) == ("active", "être")
    assert analyse("acheter", FRENCH["plural indefinite"][0]).auxiliary == "avoir"


def test_a_filler_points_at_its_word_even_through_a_relative():
    sentence = tree(FRENCH["object relative"][0])
    direct = analyse("lire", sentence).argument_in("obj")
    assert sentence.text[direct.start : direct.end] == "livre"


def test_pronouns_and_names_are_typed_where_their_form_tells():
    assert analyse("donner", FRENCH["two clitics"][0]).argument_in("obl:à").supersense == "person"
    assert analyse("donner", FRENCH["two clitics"][0]).argument_in("subj").supersense == ""
    assert analyse("lire", FRENCH["object relative"][0]).argument_in("subj").supersense == "person"


def test_a_bare_participle_has_no_frame():
    assert (
        analyse("adopter", "la/DET/2/det loi/NOUN/0/root adoptée=adopter/VERB.part/2/acl")
        == Analysis()
    )


def test_a_sentence_without_syntax_has_clauses_with_no_frame():
    text, tokens = tree(FRENCH["coordination"][0])
    sentence = Sentence(text, [token._replace(head=-1, relation=NO_SYNTAX) for token in tokens])
    clauses = read_clauses(sentence, load_language("fr"))
    assert [clause.lemma for clause in clauses] == ["entrer", "sortir"]
    assert {analyse_clause(Valency(clause.lemma), clause, {}).frame for clause in clauses} == {None}


def test_a_clause_survives_pickling():
    clause = clause_of("adopter", FRENCH["passive"][0])
    assert pickle.loads(pickle.dumps(clause)) == clause


def test_prepositions_go_in_dictionary_order():
    slots = ["xcomp:de", "obl:de", "obl:à", "refl", "subj"]
    assert frame_of(slots) == "subj+refl+obl:à+obl:de+xcomp:de"


WORDS = "il nous le lui en se que dont fait a est de à du ce , - -le mange manger Paul et ne by be"
TAGS = "VERB.fin VERB.inf VERB.part NOUN PRON ADP DET AUX.fin PROPN NUM ADV CCONJ PUNCT"
RELATIONS = "nsubj obj iobj obl xcomp ccomp acl:relcl conj aux:pass case mark expl:subj prep pobj"


@st.composite
def any_tree(draw):
    order = draw(st.permutations(range(1, draw(st.integers(2, 9)))))
    heads = {word: draw(st.sampled_from(order[:n] or [0])) for n, word in enumerate(order)}
    words = []
    for _, head in sorted(heads.items()):
        form, tag, relation = (draw(st.sampled_from(s.split())) for s in (WORDS, TAGS, RELATIONS))
        words.append(f"{form}/{tag}/{head}/{relation if head else 'root'}")
    return tree(" ".join(words))


@settings(deadline=None, max_examples=300)
@given(any_tree(), st.sampled_from(["fr", "en", "es"]))
def test_any_tree_is_corrected_and_read(sentence, code):
    language = load_language(code)
    tokens = language.correct_parse(sentence.tokens)
    assert sum(token.head == -1 for token in tokens) == 1
    clauses = read_clauses(Sentence(sentence.text, tokens), language)
    assert [clause.start for clause in clauses] == [t.start for t in tokens if t.pos == "VERB"]
    for clause in clauses:
        frame = analyse_clause(Valency(clause.lemma), clause, {}).frame
        assert frame is None or frame.startswith(("subj", "expl"))
