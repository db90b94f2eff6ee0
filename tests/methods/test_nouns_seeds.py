"""Seed files, and the choice between seeds and heads."""

from collections import Counter

import numpy as np
import pytest
from made_up_heads import XLMR_KEY_OF_0_2, heads_trained_on

from lexbuild.corpus.analysis import Analyser
from lexbuild.corpus.labelled_nouns import read_labelled
from lexbuild.errors import LexbuildError
from lexbuild.methods.encoding.identity import EncoderIdentity
from lexbuild.methods.encoding.tuned import shipped_tuning
from lexbuild.methods.nouns.heads import Heads
from lexbuild.methods.nouns.model import Classifier
from lexbuild.methods.nouns.pseudo import balance, split_seeds
from lexbuild.methods.nouns.seeds import read_seeds
from lexbuild.methods.nouns.supervision import SHIPPED_HEADS, choose_supervision, seeds_file
from lexbuild.model.supersenses import FINE, GROUP_OF, SIX
from lexbuild.settings import Settings

TUNED_KEY = Heads.load(SHIPPED_HEADS).encoder_key
OTHER_KEY = "almanach/camembert-base@0123456789ab verbs:8-11 nouns:0-11 int8"


def write(tmp_path, text):
    path = tmp_path / "seeds.txt"
    path.write_text(text, encoding="utf-8", newline="")
    return path


@pytest.mark.parametrize("language", ["fr", "en"])
def test_shipped_seeds_are_disjoint_and_cover_every_class(language):
    seeds = read_seeds(seeds_file(language))
    assert seeds.inventory == "fine"
    assert not seeds.overlaps
    assert set(seeds.by_lemma.values()) == set(FINE)


def test_french_has_200_seeds_for_each_of_the_six():
    groups = Counter(GROUP_OF[name] for name in read_seeds(seeds_file("fr")).by_lemma.values())
    assert min(groups[name] for name in SIX) >= 200


@pytest.mark.parametrize(
    "text",
    [
        "[tool]\nscie, clé à molette\n[food]\npain\n",
        "\ufeff# Mine\r\n[ tool ]\r\nScie\r\ncle\u0301 à\xa0molette\r\n\r\n[food]  pain # mie\r\n",
        "[tool];\nscie;clé à molette\n[food]\t\npain\t\n",
        '"[tool]",""\n"scie","clé à molette"\n"[food]",""\n"pain",""\n',
        "[tool]\n- scie\n[food]\n• « pain »\n[Tool]\n\x1b[31mclé à molette\x1b[0m.\n",
    ],
)
def test_seeds_are_read_however_they_were_typed(tmp_path, text):
    seeds = read_seeds(write(tmp_path, text))
    assert (seeds.inventory, seeds.classes) == ("custom", ("tool", "food"))
    assert seeds.by_lemma == {"scie": "tool", "clé à molette": "tool", "pain": "food"}


def test_an_abbreviation_keeps_its_full_stop(tmp_path):
    assert set(read_seeds(write(tmp_path, "[a]\np.m.e.\n[b]\nmur...")).by_lemma) == {
        "p.m.e.",
        "mur",
    }


def test_labels_are_read_however_they_were_typed(tmp_path):
    misc = [
        "Supersense=MAN|FineSupersense=Person|CustomSupersense=Été",
        "finesupersense = food | CustomSupersense=e\u0301te\u0301",
        "Supersense=inf|FineSupersense=_|CustomSupersense=_",
    ]
    text = "".join(f"1\tmot\tmot\tNOUN\t_\t_\t0\troot\t_\t{column}\n\n" for column in misc)
    labelled = read_labelled(write(tmp_path, text), Analyser("fr"))
    assert labelled.labels == {
        "six": ["MAN", "", "INF"],
        "fine": ["person", "food", ""],
        "custom": ["Été", "Été", ""],
    }
    assert labelled.contradictions == 1


def test_a_seed_of_two_classes_is_left_out_of_both(tmp_path):
    seeds = read_seeds(write(tmp_path, "[job]\navocat, juge\n[fruit]\navocat, poire, poire\n"))
    assert seeds.by_lemma == {"juge": "job", "poire": "fruit"}
    assert seeds.overlaps == {"avocat": ["job", "fruit"]}


def test_the_six_are_recognised_in_any_order_and_case(tmp_path):
    text = "".join(f"[{name.lower()}]\nmot{name}\n" for name in sorted(SIX))
    seeds = read_seeds(write(tmp_path, text))
    assert (seeds.inventory, seeds.classes, seeds.by_lemma["motani"]) == ("six", SIX, "ANI")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[tool]\nscie\n", "two classes or more"),
        ("scie\n[tool]\nlime\n[food]\npain\n", "line 1"),
        ("[tool]\nscie\n[baked food]\npain\n", "line 3"),
        ("[tool]\nscie\nfood: pain\n", "line 3"),
        ("[tool];[food]\nscie;pain\n", r"line 1: '\[food\]'"),
        ("[tool]\n<b>scie</b>\n[food]\npain\n", "line 2"),
        ("[tool]\nscie\n[food]\n", r"\[food\] has no seed"),
    ],
)
def test_a_bad_seed_file_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(LexbuildError, match=cause):
        read_seeds(write(tmp_path, text))


@pytest.mark.parametrize(
    ("recipe", "language", "key", "sources"),
    [
        ("default", "fr", TUNED_KEY, {"heads", "likely"}),
        ("default", "en", TUNED_KEY, {"heads", "likely", "seeds"}),
        ("default", "es", TUNED_KEY, {"heads"}),
        ("default", "fr", OTHER_KEY, {"likely", "seeds"}),
        ("default", "fr", XLMR_KEY_OF_0_2, {"likely", "seeds"}),
        ("default", "fr", TUNED_KEY.replace("+", "+00"), {"likely", "seeds"}),
        ("seeds", "fr", XLMR_KEY_OF_0_2, {"seeds"}),
        ("paper", "fr", OTHER_KEY, {"seeds"}),
    ],
    ids=["French", "English", "Spanish", "other", "XLM-R", "other weights", "seeds", "paper"],
)
def test_only_the_default_recipe_has_lists_and_only_its_own_encoder_has_heads(
    recipe, language, key, sources
):
    fine = choose_supervision(Settings(recipe), language, key)["fine"]
    assert {name for name, source in fine._asdict().items() if source} == sources


def test_the_shipped_heads_were_trained_on_the_shipped_encoder():
    trained_on = EncoderIdentity.from_key(TUNED_KEY)
    assert trained_on.content == shipped_tuning().digest, "Run: python -m training.nouns"


@pytest.mark.parametrize("recipe", ["default", "seeds"])
def test_a_language_without_seeds_has_nothing_to_learn_from_on_an_untuned_encoder(recipe):
    assert choose_supervision(Settings(recipe), "es", XLMR_KEY_OF_0_2) == {}


@pytest.fixture
def with_xlmr_heads(tmp_path):
    """Settings that name a file with the arrays that 0.2.0 wrote."""
    path = tmp_path / "heads.npz"
    heads_trained_on(XLMR_KEY_OF_0_2).save(path)
    with np.load(path) as archive:
        arrays = dict(archive)
    del arrays["reads_likely_classes"]
    np.savez(path, **arrays)
    return Settings(heads=str(path))


@pytest.mark.parametrize(
    "key", [XLMR_KEY_OF_0_2, XLMR_KEY_OF_0_2.replace("verbs:8-11", "verbs:7-11")]
)
def test_a_users_heads_from_0_2_still_read_xlmrs_vectors(with_xlmr_heads, key):
    seeds, heads, likely = choose_supervision(with_xlmr_heads, "fr", key)["fine"]
    vectors = np.ones((1, 768))
    said = Classifier(FINE, heads.network, likely=likely).memberships(vectors, ["livre"])
    assert seeds is None
    assert said.tolist() == heads.network.memberships(vectors).tolist()


@pytest.mark.parametrize(
    ("key", "step"),
    [
        (TUNED_KEY, 'write encoder = "FacebookAI/xlm-roberta-base"'),
        (OTHER_KEY, 'write encoder = "FacebookAI/xlm-roberta-base"'),
        (XLMR_KEY_OF_0_2.replace("nouns:0-11", "nouns:0-12"), "other weights or layers"),
        (XLMR_KEY_OF_0_2.replace("e73636d4f797", "0123456789ab"), "other weights or layers"),
    ],
)
def test_a_users_heads_are_refused_on_another_encoder_with_the_step_to_take(
    with_xlmr_heads, key, step
):
    with pytest.raises(LexbuildError, match=f"{step}.*lexbuild nouns train"):
        choose_supervision(with_xlmr_heads, "fr", key)


@pytest.mark.parametrize("content", [b"", b"heads", b"PK\x03\x04broken"])
def test_a_file_that_is_not_heads_is_refused(tmp_path, content):
    (tmp_path / "heads.npz").write_bytes(content)
    with pytest.raises(LexbuildError, match="was not written by"):
        Heads.load(tmp_path / "heads.npz")


def test_the_shipped_heads_are_small():
    assert SHIPPED_HEADS.stat().st_size < 3_000_000


def test_pseudo_annotation_holds_out_a_fifth_of_the_lemmas_on_each_side():
    class_of = {f"{name}{number}": name for name in "abc" for number in range(10)}
    training, development = split_seeds(class_of, "a")
    assert [len(lemmas) for lemmas in (*training, *development)] == [8, 8, 2, 2]
    assert {class_of[lemma] for lemma in training.positive + development.positive} == {"a"}
    assert {class_of[lemma] for lemma in training.negative + development.negative} == {"b", "c"}
    assert len({lemma for lemmas in (*training, *development) for lemma in lemmas}) == 20


def test_pseudo_annotation_keeps_as_many_negatives_as_positives():
    assert balance("ab", "wxyz") == [("a", 1), ("w", 0), ("b", 1), ("x", 0)]
