"""A sense is described from its occurrences: frames, slots, patterns and examples."""

from dataclasses import astuple

import numpy as np
import pytest
from valency_trees import analyse, clause_of, learn, simple, tree

from lexbuild.languages import load_language
from lexbuild.methods.valency import describe_sense
from lexbuild.model.analysis import Analysis
from lexbuild.model.evidence import Attestation, Quotation
from lexbuild.model.headword import NOUN
from lexbuild.model.sentence import Occurrence
from lexbuild.model.vectors import occurrence_keys
from lexbuild.pipeline.noun_types import NounTypes
from lexbuild.pipeline.verb_contexts import typed_in_context

TYPES = {
    **dict.fromkeys(["livre", "stylo", "table", "boîte", "voiture"], "artifact"),
    **{"ami": "person", "main": "body", "idée": "cognition"},
}
GIVES = simple("donne=donner", "un livre", "à un ami")


def evidence_for(lemma, sentences, language="fr"):
    verb = learn(lemma, sentences, language, TYPES)
    attestations = []
    for number, words in enumerate(sentences):
        clause = clause_of(lemma, words, language)
        occurrence = Occurrence(number, clause.start, clause.end)
        quotation = Quotation(tree(words), "corpus", str(number))
        analysis = analyse(verb, words, language, TYPES)
        attestations.append(Attestation(occurrence, quotation, analysis))
    return attestations


def describe(lemma, evidence, language="fr", frequencies=None):
    if evidence and isinstance(evidence[0], str):
        evidence = evidence_for(lemma, evidence, language)
    pack = load_language(language)
    return describe_sense(lemma, evidence, pack, frequencies or {})


def test_a_slot_lists_every_filler_however_many_it_has():
    nouns = [f"livre{number}" for number in range(40)]
    [frame] = describe("lire", [simple("lit=lire", f"un {noun}") for noun in nouns]).frames
    [direct] = (slot for slot in frame.slots if slot.name == "obj")
    assert {filler.lemma for filler in direct.fillers} == set(nouns)


def test_frames_have_shares_patterns_and_optional_slots():
    full, short = describe("donner", [GIVES] * 6 + [simple("donne=donner", "un livre")] * 2).frames
    assert (full.share, short.share) == (0.75, 0.25)
    assert full.pattern == "[person] donne [artifact] à [person]"
    assert [slot.optional for slot in full.slots] == [False, False, True]


def test_occurrences_outside_the_sample_give_fillers_but_no_share():
    evidence = evidence_for("donner", [GIVES, simple("donne=donner", "un stylo", "à un ami")])
    (frame,) = describe("donner", [evidence[0], evidence[1]._replace(sampled=False)]).frames
    assert frame.frequency == 1
    assert {filler.lemma for filler in frame.slots[1].fillers} == {"livre", "stylo"}


def test_fillers_are_ranked_by_log_dice():
    sentences = [simple("prend=prendre", f"un {noun}") for noun in ["livre"] * 6 + ["stylo"] * 2]
    (frame,) = describe("prendre", sentences, frequencies={"livre": 376, "stylo": 8}).frames
    assert [astuple(filler) for filler in frame.slots[1].fillers] == [
        ("stylo", 2, 12.0),
        ("livre", 6, 9.0),
    ]


def test_a_supersense_in_context_outranks_the_usual_one():
    (item,) = evidence_for("donner", [GIVES])
    book = item.analysis.argument_in("obj")
    keys = occurrence_keys([item.occurrence._replace(start=book.start, end=book.end)], NOUN)
    types = NounTypes(TYPES, keys=keys, classes=np.array([0]), names=("communication",))
    (analysis,) = typed_in_context([item.occurrence], [item.analysis], types)
    (frame,) = describe("donner", [item._replace(analysis=analysis)]).frames
    assert frame.slots[1].supersenses == {"communication": 1.0}


@pytest.mark.parametrize(
    ("verb", "clitic", "phrase", "function"),
    [
        ("parle=parler", "lui", "à un ami", "dative"),
        ("pense=penser", "y", "à une idée", "other"),
        ("va=aller", "y", "à la table", "locative"),
    ],
)
def test_the_three_kinds_of_a_are_told_apart(verb, clitic, phrase, function):
    sentences = [
        simple(verb, phrase),
        f"Il/PRON/3/nsubj {clitic}/PRON/3/iobj {verb}/VERB.fin/0/root",
    ]
    (frame,) = describe(verb.partition("=")[2], sentences * 3).frames
    assert (frame.slots[1].name, frame.slots[1].function, frame.slots[1].pronominalisation) == (
        "obl:à",
        function,
        clitic,
    )


def test_what_one_feeds_on_is_no_place_that_one_comes_from():
    types = {"plante": "plant", "sang": "substance", "boîte": "artifact"}

    def function_with(*nouns):
        sentences = [simple("nourrit=nourrir", f"de un {noun}", se=True) for noun in nouns]
        evidence = [
            one._replace(analysis=analyse("nourrir", words, types=types))
            for one, words in zip(evidence_for("nourrir", sentences), sentences, strict=True)
        ]
        return describe("nourrir", evidence).frames[0].slots[-1].function

    assert function_with("plante", "sang", "plante") == "other"
    assert function_with("boîte", "boîte") == "source"


def test_the_prepositions_of_a_locative_share_one_slot():
    places = ["sur la table"] * 9 + ["dans la boîte"] * 6 + ["sous la table"] * 5
    sense = describe("mettre", [simple("met=mettre", "un livre", place) for place in places])
    (frame,) = sense.frames
    assert frame.pattern == "[person] met [artifact] sur/dans/sous [artifact]"
    assert frame.slots[2].prepositions == {"sur": 9, "dans": 6, "sous": 5}
    assert {one.analysis.frame for one in sense.attestations} == {"subj+obj+obl:sur"}


def test_an_infinitive_names_its_controller():
    invites = (
        "Marie/PROPN/2/nsubj invite=inviter/VERB.fin/0/root Paul/PROPN/2/obj à/ADP/5/mark "
        "partir/VERB.inf/2/xcomp"
    )
    (frame,) = describe("inviter", [invites]).frames
    assert frame.pattern == "[person] invite [person] à [infinitive]"
    assert frame.slots[2].control == "obj"


def test_a_pronominal_sense_is_shown_with_its_pronoun():
    sense = describe("souvenir", [simple("souvient=souvenir", "de un ami", se=True)] * 3)
    assert (sense.form, sense.reflexive) == ("se souvenir", "pronominal")
    assert sense.frames[0].pattern == "[person] se souvient de [person]"


def test_a_particle_verb_is_shown_with_its_particle():
    gives_up = "We/PRON/2/nsubj give/VERB.fin/0/root up/ADP/2/compound:prt"
    sense = describe("give", [gives_up], "en")
    assert (sense.form, sense.frames[0].pattern) == ("give up", "[person] gives up")


def test_se_with_a_part_of_the_body_is_a_dative():
    sense = describe("laver", [simple("lave=laver", "la main", se=True)] * 5)
    assert (sense.form, sense.reflexive, sense.frames[0].frame) == ("laver", "dative", "subj+obj")


def test_a_middle_use_gives_its_subject_to_the_object_slot():
    sells_well = simple("vend=vendre", subject="livre/NOUN", se=True)
    sense = describe("vendre", [simple("vend=vendre", "une voiture")] * 19 + [sells_well])
    assert sense.reflexive == "middle"
    analysis = sense.attestations[-1].analysis
    assert (analysis.frame, analysis.argument_in("obj").filler) == ("subj+obj", "livre")
    assert sense.frames[0].voices == {"active": 19, "middle": 1}


def test_se_with_only_plural_subjects_is_reciprocal():
    each_other = simple("rencontrent=rencontrer", subject="ils/PRON.pl", se=True)
    sense = describe("rencontrer", [simple("rencontre=rencontrer", "un ami"), each_other] * 6)
    assert (sense.reflexive, [frame.frame for frame in sense.frames]) == (
        "reciprocal",
        ["subj+obj"],
    )


def test_describing_again_from_the_final_analyses_changes_nothing():
    places = ["sur la table"] * 9 + ["dans la boîte"] * 6
    evidence = evidence_for("mettre", [simple("met=mettre", "un livre", place) for place in places])
    first = describe("mettre", evidence)
    assert describe("mettre", first.attestations) == first


def unparsed(text, document=0, typicality=0.0):
    sentence = tree(" ".join(f"{word}/ADV.fin/0/_" for word in text.split()))
    sentence = sentence._replace(text=text)
    start = text.index("vend")
    occurrence = Occurrence(sentence.id, start, start + len("vend"))
    quotation = Quotation(sentence, "corpus", str(document))
    return Attestation(occurrence, quotation, Analysis(), typicality=typicality)


def examples(sense):
    return [example.sentence for example in sense.examples]


GOOD = "Le boulanger vend du pain frais chaque matin."


@pytest.mark.parametrize(
    "worse",
    [
        "et qui vendait toujours ses gâteaux au marché",
        "Paul vend.",
        "Il les vend donc aussi à ces gens.",
        "Un marchand (voir plus haut) vend des [sic] tapis.",
        "Un homme vend " + "des fruits puis des légumes " * 9 + "au marché.",
    ],
)
def test_a_whole_plain_sentence_is_the_better_example_even_with_no_frames(worse):
    sense = describe("vendre", [unparsed(worse), unparsed(GOOD)])
    assert (sense.frames, examples(sense)) == ([], [GOOD, worse])


def test_examples_are_typical_unlike_each_other_and_from_several_documents():
    evidence = [
        unparsed("Notre voisine vend sa vieille maison de campagne.", 1, 0.7),
        unparsed(GOOD, 1, 0.9),
        unparsed("Le boulanger vend du pain frais chaque soir.", 3, 0.8),
        unparsed("Une libraire vend des romans aux jeunes lecteurs.", 2, 0.6),
    ]
    evidence += [unparsed(f"Paul vend {count} pommes.", count, 0.1) for count in (4, 5, 6)]
    expected = [evidence[index].quotation.sentence.text for index in (1, 3, 0)]
    assert examples(describe("vendre", evidence)) == expected


def test_a_doubtful_member_is_no_example_however_good_its_sentence():
    sure = [unparsed("et qui vendait au marché", 1, 0.9), unparsed("Paul vend.", 2, 0.8)]
    sense = describe("vendre", [unparsed(GOOD, 3, 0.3), *sure])
    assert set(examples(sense)) == {one.quotation.sentence.text for one in sure}


def test_a_sense_with_no_occurrences_is_empty():
    assert describe("vendre", []) == ("vendre", None, [], [], [])


def test_french_patterns_use_the_present_tense():
    verbs = "appeler geler céder essuyer finir partir venir recevoir peindre prendre connaître"
    forms = "appelle gèle cède essuie finit part vient reçoit peint prend connaît"
    assert [load_language("fr").third_person(verb) for verb in verbs.split()] == forms.split()
