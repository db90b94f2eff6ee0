import json

import numpy as np
import pytest
from conftest import run_cli
from scipy.cluster.hierarchy import fcluster
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from lexbuild.cli.demo import DEMO_CORPUS
from lexbuild.corpus.analysis import Analyser
from lexbuild.corpus.answer_keys import read_key, read_named_sentences
from lexbuild.evaluation.senses import score_pairs, score_senses
from lexbuild.languages import load_language
from lexbuild.methods.neighbours import faiss_index, index
from lexbuild.methods.senses.constants import Constants
from lexbuild.methods.senses.contexts import Contexts
from lexbuild.methods.senses.homographs import HomographFinder
from lexbuild.methods.senses.induction import induce
from lexbuild.methods.senses.linkage import merge_tree
from lexbuild.methods.senses.rounds import merge_in_rounds
from lexbuild.methods.senses.space import standardised_space, tuned_space, unit
from lexbuild.model.analysis import Analysis
from lexbuild.model.arguments import Argument
from lexbuild.model.sentence import Occurrence, Sentence
from lexbuild.settings import Settings

WIDTH = 64
# Fixed here, so that these tests pin the method, whatever is fitted to the shipped encoder.
CONSTANTS = Constants(
    spread=0.45,
    valency_weight=0.25,
    branch_height=1.0,
    least_gap=0.25,
    chance=0.65,
    rare_verb_gap=0.3,
    construction_gap=0.25,
    confidence_weights=[1.45, 1.13, -1.21, 2.67, 1.41],
)
SPACE = tuned_space(WIDTH, CONSTANTS)
RARE, COMMON = 1 / 20_000, 1 / 100


def occurrences(shares, count, noise=0.08):
    """Unit vectors around one direction per sense, with the sense of each."""
    random = np.random.default_rng(1)
    senses = random.permutation(np.repeat(range(len(shares)), [round(s * count) for s in shares]))
    points = np.eye(WIDTH)[senses] + noise * random.normal(size=(len(senses), WIDTH))
    return unit(points).astype(np.float32), senses


def induced(
    points,
    sampled=None,
    *,
    frames=None,
    homographs=None,
    commonness=1 / 1000,
    was_split=False,
    space=SPACE,
    **settings,
):
    contexts = Contexts.of(
        points,
        [Analysis(frame) for frame in frames or [None] * len(points)],
        homographs or [""] * len(points),
        space=space,
        constants=CONSTANTS,
        commonness=commonness,
        was_split=was_split,
    )
    return induce(contexts, sampled or len(points), Settings(**settings))


def brought_closer(points, pull):
    return unit(points + pull * np.eye(WIDTH, dtype=np.float32)[10])


@pytest.mark.parametrize("count", [20, 300, 5000])
def test_one_setting_finds_the_senses_at_any_sample_size(count):
    points, senses = occurrences([0.5, 0.3, 0.2], count)
    found = induced(points)
    assert found.clusters.tolist() == senses.tolist()
    assert found.confidence.min() > 0.6


@pytest.mark.parametrize("count", [1, 2, 20, 3000])
def test_a_verb_with_one_sense_stays_whole(count):
    assert induced(occurrences([1], count)[0]).clusters.max() == 0


def test_two_stray_occurrences_are_no_sense():
    assert induced(occurrences([0.99, 0.01], 200)[0]).clusters.max() == 0


@pytest.mark.parametrize("count", [200, 1000])
@pytest.mark.parametrize("frame", ["subj+obl:sur", "subj+refl+obl:à"])
def test_a_construction_with_its_own_meaning_is_a_sense_at_two_percent(count, frame):
    points, senses = occurrences([0.98, 0.02], count)
    points = brought_closer(points, 1.5)
    frames = [frame if sense else "subj+obj" for sense in senses]
    assert induced(points, commonness=COMMON).clusters.max() == 0
    found = induced(points, count, frames=frames, commonness=COMMON)
    assert found.clusters.tolist() == senses.tolist()


def test_a_construction_with_no_meaning_of_its_own_is_no_sense():
    points, _ = occurrences([1], 200)
    frames = ["subj+obl:sur"] * 20 + ["subj+obj"] * 180
    assert induced(points, frames=frames, commonness=COMMON).clusters.max() == 0


def test_lines_that_are_another_word_form_no_sense():
    points, senses = occurrences([0.8, 0.2], 100)
    # The verb itself has that spelling too, now and then.
    spellings = ["vit" if sense or row % 8 == 0 else "" for row, sense in enumerate(senses)]
    found = induced(points, homographs=spellings)
    assert found.clusters.max() == 0
    assert found.is_mistaken.tolist() == (senses == 1).tolist()
    assert found.centroids.sizes.tolist() == [80]


def test_a_sense_stays_if_the_whole_verb_mostly_has_one_spelling():
    points, senses = occurrences([0.8, 0.2], 100)
    spellings = ["vit" if sense or row % 2 else "" for row, sense in enumerate(senses)]
    assert induced(points, homographs=spellings).clusters.tolist() == senses.tolist()


@pytest.mark.parametrize(
    ("lemma", "spelling", "subject", "is_homograph"),
    [
        ("vivre", "vit", "pronoun", True),
        ("vivre", "vivons", "pronoun", False),
        ("porter", "porte", "unspoken", True),
        ("porter", "porte", "pronoun", False),
    ],
)
def test_a_homograph_is_another_verb_or_a_noun_with_no_subject(
    lemma, spelling, subject, is_homograph
):
    finder = HomographFinder(load_language("fr"), verbs={"vivre", "voir"}, nouns={"porte"})
    analysis = Analysis("subj", arguments=(Argument("subj", subject),))
    found = finder.find(lemma, Occurrence(0, 0, len(spelling)), Sentence(spelling, []), analysis)
    assert found == (spelling if is_homograph else "")


def test_a_cluster_outside_the_sample_is_no_sense():
    points, senses = occurrences([0.5, 0.5], 100)
    assert induced(points[np.argsort(senses)], sampled=50).clusters.max() == 0


def test_granularity_gives_more_or_fewer_senses():
    points, senses = occurrences([0.25] * 4, 200, noise=0.05)
    points = unit(points + 1.5 * np.eye(WIDTH, dtype=np.float32)[10 + senses // 2])
    counts = [induced(points, granularity=g).clusters.max() + 1 for g in (0.1, 1, 4)]
    assert counts == [1, 2, 4]


def test_a_high_granularity_loses_no_sense():
    points, senses = occurrences([0.6, 0.4], 200)
    assert induced(points, granularity=10).clusters.tolist() == senses.tolist()


def test_senses_cut_from_noise_have_a_low_confidence():
    assert (
        induced(occurrences([1], 200)[0], clustering="ward", ward_threshold=1.3).confidence.max()
        < 0.6
    )


def test_the_papers_ward_is_scikit_learns():
    points, _ = occurrences([0.5, 0.3, 0.2], 300, noise=0.3)
    theirs = AgglomerativeClustering(None, distance_threshold=2.0).fit_predict(points)
    ours = induced(points, clustering="ward", ward_threshold=2.0).clusters
    assert theirs.max() > 2
    assert adjusted_rand_score(theirs, ours) == 1


@pytest.mark.parametrize("method", ["affinity", "hdbscan"])
def test_the_other_methods_never_mix_distinct_senses(method):
    points, senses = occurrences([0.5, 0.5], 60)
    clusters = induced(points, clustering=method).clusters
    assert all(len(set(senses[clusters == cluster])) == 1 for cluster in set(clusters))


def test_an_untuned_encoders_loud_dimension_does_not_make_the_senses():
    random = np.random.default_rng(0)
    senses = np.repeat([0, 1], [120, 80])
    vectors = 50 + random.normal(size=(2, WIDTH))[senses] + 0.5 * random.normal(size=(200, WIDTH))
    vectors[:, 0] += 100 * random.integers(0, 2, 200)
    found = induced(vectors, space=standardised_space([vectors]))
    assert found.clusters.tolist() == senses.tolist()


@pytest.mark.parametrize("method", ["ward", "average"])
def test_merging_in_rounds_gives_scipys_tree(method):
    points, _ = occurrences([0.5, 0.3, 0.2], 1500, noise=0.3)
    ours, theirs = merge_in_rounds(points, method, "auto"), merge_tree(points, method)
    assert ours[:, 2] == pytest.approx(theirs[:, 2], abs=1e-4)
    for count in (2, 7, 100):
        cuts = [fcluster(tree, count, "maxclust") for tree in (ours, theirs)]
        assert adjusted_rand_score(*cuts) == 1
    repeated = merge_in_rounds(np.repeat(np.eye(5, dtype="f4"), 20, 0), method, "auto")
    assert fcluster(repeated, 0.01, "distance").max() == 5


def count_splits(**verb):
    """Of two groups that are set ever further apart, how many are two senses."""
    senses = np.repeat([0, 1], 40)
    noise = 0.1 * np.random.default_rng(0).normal(size=(80, WIDTH))
    splits = 0
    for apart in np.arange(0.3, 0.9, 0.01):
        points = unit(np.eye(WIDTH)[10] + apart * np.eye(WIDTH)[senses] + noise)
        splits += induced(points, **verb).clusters.max() > 0
    return splits


def test_a_rare_verb_needs_a_clearer_division():
    assert count_splits(commonness=COMMON) > count_splits(commonness=RARE) > 0


def test_a_verb_on_the_edge_stays_as_the_previous_build_had_it():
    assert count_splits(commonness=RARE, was_split=True) > count_splits(commonness=RARE) > 0


def test_a_verb_split_by_a_construction_gets_the_same_senses_from_the_next_build():
    meanings = np.repeat([0, 1], 40)
    frames = ["subj+refl"] * 39 + ["subj+obj"] * 41
    noise = 0.1 * np.random.default_rng(0).normal(size=(80, WIDTH))
    splits = 0
    for apart in np.arange(0.3, 0.9, 0.01):
        points = unit(np.eye(WIDTH)[10] + apart * np.eye(WIDTH)[meanings] + noise)
        first = induced(points, frames=frames, commonness=RARE).clusters
        if first.max() > 0:
            splits += 1
            second = induced(points, frames=frames, commonness=RARE, was_split=True).clusters
            assert first.tolist() == second.tolist()
    assert splits


def test_senses_respect_valency(demo):
    (verb,) = demo.entries("agir")
    for sense in verb.senses:
        assert len({frame.frame.startswith("expl") for frame in sense.frames}) == 1
    assert "s'agir" in [sense.form for sense in verb.senses]


@pytest.mark.parametrize("largest_scanned", [10_000, 1000])
def test_compressed_indexes_find_the_exact_neighbours(monkeypatch, largest_scanned):
    monkeypatch.setattr(faiss_index, "_LARGEST_EXACT", 100)
    monkeypatch.setattr(faiss_index, "_LARGEST_SCANNED", largest_scanned)
    points, _ = occurrences([0.02] * 50, 5000)
    built = index.build_index(len(points), lambda rows: points[rows])
    exact = np.argsort(-points[:50] @ points.T)[:, :10]
    found = [index.search(built, point, 10) for point in points[:50]]
    assert "Flat" not in type(built).__name__
    assert np.mean([np.isin(*pair) for pair in zip(exact, found, strict=True)]) >= 0.95


def test_scores_match_a_worked_example():
    key = [{"token": str(n), "lemma": "v", "sense": sense} for n, sense in enumerate("aabb")]
    score = score_senses(key, {"0": 1, "1": 1, "2": 1, "3": 2})
    assert score == pytest.approx((200 / 3, 75, 1200 / 17, 0, 200 / 3, 2))
    pairs = [{"first": "0", "second": other, "same": "F"} for other in "139"]
    assert score_pairs(pairs, {"0": 1, "1": 1, "3": 2}).accuracy == pytest.approx(100 / 3)


def test_a_key_is_read_as_a_spreadsheet_saves_it(tmp_path):
    (tmp_path / "key.csv").write_bytes(b"My key;\r\n;\r\nToken; Sense\r\ns1/2;a \r\n \r\ns2/1\r\n")
    rows = [{"token": "s1/2", "sense": "a"}, {"token": "s2/1", "sense": ""}]
    assert read_key(tmp_path / "key.csv", ["token", "sense"]) == rows


def test_eval_scores_a_grid_and_draws_it(demo_copy, tmp_path):
    file = DEMO_CORPUS / "presse.conllu"
    key = ["token\tlemma\tsense"]
    for name, (text, tokens) in read_named_sentences(file, Analyser("fr")).items():
        for number, token in enumerate(tokens, 1):
            if (token.lemma, token.pos) == ("agir", "VERB"):
                impersonal = text[: token.start].endswith("s'") or "s'est" in text
                key.append(f"{name}/{number}\tagir\t{impersonal}")
    (tmp_path / "key.tsv").write_text("\n".join(key))
    options = ["--in-corpus", "--granularity", 0.1, "--granularity", 1, "--format", "json"]
    options += ["--curve", tmp_path / "curve.png", "--dendrogram", "agir", tmp_path / "tree.png"]
    done = run_cli(demo_copy, "eval", "senses", file, tmp_path / "key.tsv", *options)
    coarse, usual = json.loads(done.stdout)
    assert (coarse["senses"], coarse["bcubed"]) == (1, coarse["one_sense_bcubed"])
    assert usual["precision"] == 100
    for image in ("curve.png", "tree.png"):
        assert (tmp_path / image).read_bytes().startswith(b"\x89PNG")
