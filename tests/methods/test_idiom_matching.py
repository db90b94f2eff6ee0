"""An idiom is found however it varies, and not where its words only happen to meet."""

import pytest
from valency_trees import clause_of, tree

from lexbuild import LexbuildError
from lexbuild.drafting.idiom_edits import IdiomEdits
from lexbuild.drafting.idioms import IdiomReader
from lexbuild.languages import load_language
from lexbuild.languages.pattern_layout import lay_out
from lexbuild.methods.idioms.wording import read_wording
from lexbuild.methods.valency import analyse_clause
from lexbuild.methods.valency.idioms import anchors
from lexbuild.model.frames import FrameKey
from lexbuild.model.valency import Valency

IL_CASSE = "il/PRON/2/nsubj casse=casser/VERB.fin/0/root"
IL_TIENT = "il/PRON/2/nsubj tient=tenir/VERB.fin/0/root"


def frame_in_idiom(form, words, code="fr"):
    """None if the sentence does not have the idiom."""
    sentence, language = tree(words), load_language(code)
    lemma = next(t.lemma for t in sentence.tokens if t.pos == "VERB" and t.lemma in form)
    clause = clause_of(lemma, sentence, code)
    reader = IdiomReader(IdiomEdits(1, form, "idiom", None), Valency(lemma), language)
    analysis = reader.within(
        clause.occurrence, sentence, analyse_clause(Valency(lemma), clause, {})
    )
    return analysis and analysis.frame


@pytest.mark.parametrize(
    ("form", "words", "frame"),
    [
        ("casser sa pipe", f"{IL_CASSE} sa/DET/4/det pipe/NOUN/2/obj", "subj"),
        ("casser sa pipe", f"{IL_CASSE} leurs/DET/4/det pipes=pipe/NOUN/2/obj", "subj"),
        ("casser sa pipe", f"{IL_CASSE} enfin/ADV/2/advmod ma/DET/6/det vieille/ADJ/6/amod "
         "pipe/NOUN/2/obj", "subj"),
        ("casser sa pipe", "sa/DET/2/det pipe/NOUN/4/nsubj:pass fut=être/AUX/4/aux:pass "
         "cassée=casser/VERB.part/0/root", "subj"),
        ("casser sa pipe", f"{IL_CASSE} la/DET/4/det pipe/NOUN/2/obj", None),
        ("casser sa pipe", "sa/DET/2/det pipe/NOUN/3/nsubj casse=casser/VERB.fin/0/root", None),
        ("casser sa pipe", f"{IL_CASSE} tout/PRON/2/obj avec/ADP/6/case sa/DET/6/det "
         "pipe/NOUN/2/obl", None),
        ("casser les pieds", f"{IL_CASSE} le/DET/4/det pied/NOUN/2/obj", None),
        ("casser les pieds à qqn", "il/PRON/3/nsubj lui/PRON/3/iobj casse=casser/VERB.fin/0/root "
         "les/DET/5/det pieds=pied/NOUN/3/obj", "subj+obl:à"),
        ("casser les pieds à qqn", f"{IL_CASSE} les/DET/4/det pieds=pied/NOUN/2/obj", None),
        ("casser du sucre sur le dos de qqn", f"{IL_CASSE} du/DET/4/det sucre/NOUN/2/obj "
         "sur/ADP/7/case ton/DET/7/det dos/NOUN/4/nmod", "subj"),
        ("tenir compte", f"{IL_TIENT} aucun/DET/4/det compte/NOUN/2/obj", "subj"),
        ("tenir compte", f"{IL_TIENT} le/DET/4/det compte/NOUN/2/obj", None),
        ("tenir compte (de qqch)", f"{IL_TIENT} compte/NOUN/2/obj", "subj"),
        ("tenir compte de", f"{IL_TIENT} compte/NOUN/2/obj du/ADP/5/case prix/NOUN/3/nmod",
         "subj+obl:de"),
        ("tenir bon/ferme", f"{IL_TIENT} ferme/ADV/2/advmod", "subj"),
        ("se tenir à carreau", f"{IL_TIENT} à/ADP/4/case carreau/NOUN/2/obl", None),
        ("prendre une décision", "la/DET/2/det décision/NOUN/0/root qu'=que/PRON/5/obj "
         "il/PRON/5/nsubj prend=prendre/VERB.fin/2/acl:relcl", "subj"),
        ("mettre en œuvre", "il/PRON/2/nsubj met=mettre/VERB.fin/0/root le/DET/4/det "
         "plan/NOUN/2/obj en/ADP/6/case oeuvre/NOUN/4/nmod", "subj+obj"),
    ],
)  # fmt: skip
def test_a_french_idiom_is_told_from_its_words_used_freely(form, words, frame):
    assert frame_in_idiom(form, words) == frame


def test_the_noun_of_a_rejected_idiom_fills_a_slot_again():
    sentence = tree(f"{IL_TIENT} compte/NOUN/2/obj")
    clause = clause_of("tenir", sentence)
    induced = {anchor: "tenir compte" for anchor, _ in anchors(clause.arguments)}
    valency = Valency("tenir", anchors=induced)
    assert analyse_clause(valency, clause, {}).frame_key == ("subj", "tenir compte")
    idiom = IdiomEdits(1, "tenir compte de", "light verb", induced_form="tenir compte")
    plain = IdiomReader(idiom, valency, load_language("fr")).without(
        clause.occurrence, sentence, {}
    )
    assert plain.frame_key == ("subj+obj", None)


def test_an_english_idiom_takes_any_possessive():
    words = "she/PRON/2/nsubj lost=lose/VERB.fin/0/root her/PRON/4/nmod:poss temper/NOUN/2/obj"
    assert frame_in_idiom("to lose one's temper", words, "en") == "subj"


@pytest.mark.parametrize(
    ("form", "reason"),
    [("sa pipe", "no form of casser"), ("", "no form of"), ("se casser qqch", "no fixed word")],
)
def test_a_form_that_cannot_be_looked_for_is_refused(form, reason):
    with pytest.raises(LexbuildError, match=reason):
        read_wording("casser", form, load_language("fr"))


@pytest.mark.parametrize(
    ("idiom", "frame", "verb"),
    [
        ("tenir compte de qqch", "subj+obl:de", "tient compte"),
        ("tenir compte (de qqn/qqch)", "subj+obl:de", "tient compte"),
        ("tenir compte de", "subj+obl:de", "tient compte"),
        ("tenir compte de qqch", "subj", "tient compte de qqch"),
        ("tenir qqn à l'œil", "subj+obj", "tient à l'œil"),
        ("à tenir de", "subj+obl:de", "à tenir de"),
    ],
)
def test_a_pattern_does_not_repeat_the_slots_that_an_idioms_form_names(idiom, frame, verb):
    key = FrameKey(frame, idiom)
    assert lay_out("tenir", "tient", key, [], load_language("fr"), write=None) == verb
