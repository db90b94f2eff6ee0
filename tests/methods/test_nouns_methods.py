"""The noun methods, on made-up vectors and sentences."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch

from lexbuild.evaluation.supersenses import Observed, analyse, score_inventory
from lexbuild.methods.nouns.audit import find_strays
from lexbuild.methods.nouns.cues import CueModel, read_cues
from lexbuild.methods.nouns.likely_classes import likely_classes, nouns_without_facets
from lexbuild.methods.nouns.lstm import ContextClassifier, LstmExamples, Sizes, train_classifier
from lexbuild.methods.nouns.model import Classifier, NounModel
from lexbuild.methods.nouns.polysemy import Expectation, clearest, find_readings, relate
from lexbuild.methods.nouns.seeds import Seeds
from lexbuild.methods.nouns.signatures import disagreement, lexical_signature
from lexbuild.model.sentence import Sentence, Token
from lexbuild.model.supersenses import FINE
from lexbuild.model.vectors import Occurrences
from lexbuild.pipeline.noun_types import type_all_occurrences

TINY = Sizes(word=16, morphology=4, state=16, hidden=16)


def clause(verb, noun):
    words = [("il", "PRON", 1, "nsubj"), (verb, "VERB", -1, "root"), (noun, "NOUN", 1, "obj")]
    tokens = [Token(0, 0, word, word, pos, "_", *link) for word, pos, *link in words]
    return Sentence(f"il {verb} {noun}", tokens)


def meals_and_books(count):
    sentences = [clause(("lire", "manger")[n % 2], f"nom{n % 7}") for n in range(count)]
    return LstmExamples(sentences, [(n, 2) for n in range(count)], [n % 2 for n in range(count)])


@pytest.fixture
def seeded():
    """Three classes with 20 seeds each, scattered round their centres."""
    random = np.random.default_rng(0)
    centres = dict(zip("abc", random.normal(size=(3, 32)).astype("f4"), strict=True))
    class_of = {f"{name}{number}": name for name in centres for number in range(20)}
    noise = random.normal(scale=0.5, size=(60, 32)).astype("f4")
    prototypes = {seed: centres[seed[0]] + row for seed, row in zip(class_of, noise, strict=True)}
    return Seeds("custom", tuple(centres), class_of, {}), prototypes, centres


def test_a_noun_between_two_classes_is_strong_in_both(seeded):
    seeds, prototypes, centres = seeded
    model = NounModel({"custom": Classifier.from_seeds(seeds, prototypes)})
    vectors = np.array([centres["a"], (centres["a"] + centres["b"]) / 2])
    scores = NounModel.from_arrays(model.to_arrays()).scores(vectors, ["x", "y"])["custom"]
    assert (scores > 0.5).tolist() == [[True, False, False], [True, True, False]]
    assert scores[1].sum() > 1.4


def test_a_clear_context_overrules_a_seed(seeded):
    seeds, prototypes, centres = seeded
    classifier = Classifier.from_seeds(seeds, prototypes)
    vectors = np.array([centres["b"], (centres["a"] + centres["b"]) / 2])
    assert classifier.memberships(vectors, ["a0", "a0"]).argmax(axis=1).tolist() == [1, 0]


def test_the_likely_classes_decide_where_the_vector_does_not(seeded):
    seeds, prototypes, centres = seeded
    likely = {seed: [{"a": "food", "b": "plant", "c": "time"}[seed[0]]] for seed in prototypes}
    likely |= {"pain": ["food"], "chêne": ["plant"]}
    model = NounModel({"custom": Classifier.from_seeds(seeds, prototypes, likely=likely)})
    between = np.array([(centres["a"] + centres["b"]) / 2] * 2)
    scores = NounModel.from_arrays(model.to_arrays()).scores(between, ["Pain", "chêne"])
    assert scores["custom"].argmax(axis=1).tolist() == [0, 1]


def test_a_model_stored_by_0_2_reads_the_vector_alone(seeded):
    seeds, prototypes, centres = seeded
    arrays = Classifier.from_seeds(seeds, prototypes).to_arrays()
    del arrays["likely"]
    assert Classifier.from_arrays(arrays).memberships(centres["b"][None], ["pain"]).argmax() == 1


def test_a_seed_filed_under_the_wrong_class_is_found(seeded):
    seeds, prototypes, _ = seeded
    seeds.by_lemma["b3"] = "c"
    (stray,) = find_strays(seeds, prototypes)
    assert (stray.lemma, stray.supersense, stray.resembles) == ("b3", "c", "b")


def test_occurrences_beyond_the_sample_are_read_only_if_it_leaves_a_doubt():
    def found(first_key):
        return Occurrences(*[np.arange(first_key, first_key + 6)] * 4, 4)

    nouns = {"steady": found(0), "mixed": found(6), "rare": found(12)}
    vectors = SimpleNamespace(read=np.eye(24).__getitem__)
    model = SimpleNamespace(scores=lambda vectors, _: {"fine": vectors})
    sampled = {"steady": [1, 1, 1, 1], "mixed": [2, 3, 2, 2], "rare": [0, 1, 2, 3, 4, 5]}
    labels = {lemma: np.array(own) for lemma, own in sampled.items()}
    classes = type_all_occurrences(model, nouns, vectors, labels)
    assert classes.reshape(3, 6).tolist() == [[1] * 6, [2, 3, 2, 2, 10, 11], sampled["rare"]]


def test_lexical_scores_discount_undecided_contexts_as_published():
    weights = np.array([0.8, 0.2, 0.9]) ** 16
    expected = weights @ [0.9, 0.6, 0.05] / weights.sum()
    assert lexical_signature(np.array([[0.9], [0.6], [0.05]]), 8) == pytest.approx([expected])


def test_lexical_scores_survive_weights_that_are_all_zero():
    assert lexical_signature(np.array([[0.5, 1], [0.5, 0.5]]), 8).tolist() == [0.5, 1]


def occurrences(*kinds):
    """Each kind is a number of occurrences and their scores by class."""
    rows = [[scores.get(name, 0) for name in FINE] for _, scores in kinds]
    return np.repeat(rows, [count for count, _ in kinds], axis=0)


@pytest.mark.parametrize(
    ("count", "others", "kinds"),
    [
        (4, {"act": 0.9, "cognition": 0.7}, ["facets"]),
        (4, {"plant": 0.9}, ["senses"]),
        (2, {"plant": 0.9}, []),
        (20, {"event": 0.9}, []),
        (20, {"act": 0.9, "plant": 0.8}, []),
        (20, {"act": 0.6, "cognition": 0.6}, []),
        (20, {"plant": 0.6}, []),
    ],
    ids=["facet", "rare sense", "stray", "shade", "impossible", "hesitation", "faint"],
)
def test_facets_occur_together_and_senses_apart(count, others, kinds):
    scores = occurrences((100 - count, {"act": 0.9}), (count, others))
    pairs = relate(scores, find_readings(scores, FINE), FINE)
    assert [(pair.kind, pair.share) for pair in pairs] == [(kind, count / 100) for kind in kinds]


def kinds_of_pairs(scores, expected):
    readings = find_readings(scores, FINE, expected)
    return [pair.kind for pair in relate(scores, readings, FINE, expected)]


def hesitating(first, second):
    """Each class has occurrences of its own, and in as many the model finds both."""
    return occurrences((20, {first: 0.9}), (5, {first: 0.8, second: 0.8}), (5, {second: 0.9}))


@pytest.mark.parametrize(
    ("second", "expected", "kind"),
    [
        ("cognition", Expectation(), "facets"),
        ("cognition", Expectation(["act", "communication"]), "facets"),
        ("cognition", Expectation(["act"]), "senses"),
        ("cognition", Expectation(["act", "cognition"], has_no_facets=True), "senses"),
        ("institution", Expectation(["act", "institution"]), "senses"),
    ],
    ids=["unlisted", "listed", "one class listed", "listed without facets", "never facets"],
)
def test_hesitating_between_two_senses_does_not_make_them_facets(second, expected, kind):
    assert kinds_of_pairs(hesitating("act", second), expected) == [kind]


def test_a_listed_sense_needs_less_pure_occurrences_than_an_unlisted_one():
    scores = occurrences((20, {"person": 0.9}), (5, {"food": 0.9, "person": 0.4}))
    assert kinds_of_pairs(scores, Expectation(["person", "food"])) == ["senses"]
    assert kinds_of_pairs(scores, Expectation(["person"])) == []


@pytest.mark.parametrize("language", ["fr", "en"])
def test_the_nouns_without_facets_are_listed_with_several_classes(language):
    likely = likely_classes(language)
    assert min(len(likely[noun]) for noun in nouns_without_facets(language)) == 2


def test_a_facets_example_has_no_trace_of_another_sense():
    scores = occurrences(
        (1, {"artifact": 0.93, "cognition": 0.5, "possession": 0.1}),
        (5, {"artifact": 0.9, "cognition": 0.9}),
        (20, {"cognition": 0.9}),
    )
    pairs = relate(scores, find_readings(scores, FINE), FINE)
    assert clearest(scores, FINE.index("artifact"), FINE, pairs, 2) == [1, 2]
    assert clearest(scores, FINE.index("cognition"), FINE, pairs, 1) == [6]


def test_word_and_context_disagree_only_when_both_are_clear():
    lexical = np.array([[0.9, 0.1], [0.9, 0.1], [0.9, 0.7], [0.9, 0.1]])
    context = np.array([[0.1, 0.9], [0.8, 0.1], [0.1, 0.9], [0.2, 0.3]])
    assert (disagreement(lexical, context) > 0).tolist() == [True, False, False, False]


def test_cues_learn_a_verbs_preference_and_name_it():
    sentences, places, labels = meals_and_books(100)
    model = CueModel.fit(read_cues(sentences, places), np.array(labels), ["text", "food"])
    asked = [clause("manger", "roman"), clause("manger", "pain"), clause("lire", "pain")]
    scores = model.scores(asked, places[:3])
    assert scores.argmax(axis=1).tolist() == [1, 1, 0]
    assert scores[0].tolist() == scores[1].tolist()
    assert ["manger" in cue for cue in model.reasons(asked[0], 2, "food")] == [True, True]
    assert model.selection(asked[0], 2).argmax() == 1
    assert not model.selection(asked[0], 1).any()


def test_cues_keep_what_their_prior_knew():
    sentences, places, labels = meals_and_books(100)
    prior = CueModel.fit(read_cues(sentences, places), np.array(labels), ["text", "food"])
    few = read_cues([clause("écrire", "mot")], [(0, 2)])
    model = CueModel.fit(few, np.array([0]), ["text", "food"], prior)
    assert model.scores([clause("manger", "x")], [(0, 2)]).argmax() == 1


@pytest.fixture(scope="module")
def trained():
    return train_classifier(meals_and_books(256), meals_and_books(20), 10**6, TINY)


def test_the_lstm_learns_contexts_and_stops_early(trained):
    assert trained.accuracy == 1
    assert trained.examples_seen < 20_000


def test_the_lstm_sees_nothing_of_the_noun_but_its_morphology(trained):
    plural = clause("manger", "nom1")
    plural.tokens[2] = plural.tokens[2]._replace(feats="Number=Plur")
    sentences = [clause("manger", "nom1"), clause("manger", "nom2"), plural]
    first, second, third = trained.classifier.scores(sentences, [(0, 2), (1, 2), (2, 2)])
    assert first == pytest.approx(second, abs=1e-6) != third


def test_the_lstm_computes_what_torchs_own_does(trained):
    classifier = trained.classifier.eval()
    sentence = clause("manger", "nom1")
    words = classifier._number(sentence)
    read = torch.cat([torch.ones(1, 3, dtype=int), words[:2]])
    inputs = [table(read[:, field]) for field, table in enumerate(classifier.embeddings)]
    expected, _ = classifier.left(torch.cat(inputs, dim=1))
    states = classifier._states_before(classifier.left, {0: words}, [(0, 0), (0, 1), (0, 2)])
    assert torch.allclose(states, expected, atol=1e-6)


def test_one_pass_of_a_stored_lstm_serves_every_word_of_a_sentence(trained):
    sentences, places = [clause("lire", "nom1"), clause("manger", "nom2")], [(1, 0), (0, 1), (1, 2)]
    alone = [trained.classifier.scores(sentences, [place])[0] for place in places]
    stored = ContextClassifier.from_arrays(trained.classifier.to_arrays())
    assert stored.scores(sentences, places) == pytest.approx(alone, abs=1e-3)


def test_scores_by_class_follow_the_confusion_matrix():
    score = score_inventory("a a a b".split(), "a a b b".split(), [True, True, False, False], "ba")
    assert (score.accuracy, score.non_seed_accuracy) == (75, 50)
    assert score.confusion == {"b": {"b": 1, "a": 0}, "a": {"b": 1, "a": 2}}
    assert [(c.precision, c.recall, c.f) for c in score.classes] == [
        (50, 100, 66.7),
        (100, 66.7, 80),
    ]


def test_the_analysis_sorts_nouns_by_agreement_and_trains_the_taggers():
    classes = np.eye(3, dtype="f4")
    lexical, context = classes[[0, 0, 1, 1, 1, 0]], classes[[0, 1, 0, 2, 1, 2]]
    gold = np.array([0, 0, 0, 0, 0, 0])
    nouns = Observed(gold, np.array(list("uvwxyz")), lexical, context, lexical + 2 * context)
    analysis = analyse(nouns, gold, nouns)
    counts = {kind.name: kind.tokens for kind in analysis.configurations}
    assert counts == {"AAA": 1, "AAB": 2, "ABA": 1, "ABC": 1, "ABB": 1}
    assert (analysis.alpha_sweep[0.0], analysis.alpha_sweep[1.0]) == (33.3, 50)
    assert analysis.taggers["mlp"] == analysis.taggers["most frequent"] == 100
    assert analyse(nouns, gold, None).alpha == 0.7
