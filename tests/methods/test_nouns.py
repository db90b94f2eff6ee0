"""Nouns in a built lexicon: signatures, searches, seeds, heads and evaluation."""

import json
import re
from functools import partial

import pytest
from conftest import SHARED, environment_of, needs_shared
from typer.testing import CliRunner

from lexbuild.cli import make_app
from lexbuild.curation.changes import SetSupersenses
from lexbuild.errors import LexbuildError
from lexbuild.methods.encoding.encoder import Layers
from lexbuild.methods.nouns.lstm import Sizes, train_classifier
from lexbuild.methods.tuning.pretrained import MINILM
from lexbuild.pipeline import noun_paper

SENTENCE = "Le chien du ministre a renversé la bouteille pendant la réunion."
WEEKS = "Le ministre est resté trois semaines."
OWN_SEEDS = """
[living]
enfant, médecin, femme, chien, ministre, voisin, fille, mère, chat, licorne
[thing]
voiture, porte, maison, bouteille, lampe, camion, train, table, chat, père
"""


def labels(lexicon, text, key):
    (tagged,) = lexicon.tag(text)
    found = ((tagged.sentence.tokens[n].lemma, misc) for n, misc in tagged.labels.items())
    return {lemma: misc[key] for lemma, misc in found if key in misc}


def best(lexicon, lemma, inventory):
    noun = next(entry for entry in lexicon.entries(lemma) if entry.pos == "NOUN")
    return next(iter(noun.supersenses[inventory]))


def run(lexicon, *arguments):
    """In this process, which has already imported torch."""
    environment = environment_of(lexicon)
    result = CliRunner().invoke(make_app(), list(map(str, arguments)), None, environment, False)
    assert result.exit_code == 0
    return result.stdout


@pytest.fixture(scope="module")
def tagged_file(demo, tmp_path_factory):
    """Sentences of the corpus, so that their vectors are cached, with the build's labels."""
    texts = [row["sentence"] for row in demo.sql("SELECT DISTINCT sentence FROM noun_example")]
    path = tmp_path_factory.mktemp("labelled") / "tagged.conllu"
    tagged = demo.tag("\n\n".join(sorted(texts)[::5]))
    path.write_text("".join(sentence.conllu for sentence in tagged), encoding="utf-8")
    return path


def test_every_noun_has_a_signature_in_both_inventories_and_an_example(demo):
    (counts,) = demo.sql("""
        SELECT (SELECT count(*) FROM entry WHERE pos = 'NOUN') AS nouns,
               (SELECT count(*) FROM noun_signature WHERE ani BETWEEN 0 AND 1) AS signatures,
               (SELECT count(*) / (7 + 24) FROM noun_supersense) AS inventories,
               (SELECT count(DISTINCT lemma) FROM noun_example) AS examples""")
    assert set(counts.values()) == {counts["nouns"]} != {0}


@pytest.mark.parametrize(("lemma", "fine"), [("heure", "time"), ("eau", "substance")])
def test_a_noun_that_fits_none_of_the_six_shows_as_outside(demo, lemma, fine):
    (row,) = demo.sql("SELECT * FROM noun_signature WHERE lemma = %s", [lemma])
    assert row["outside"] > 0.8 > 0.3 > max(row[c] for c in "ani nat man inf dyn sta".split())
    assert best(demo, lemma, "fine") == fine


def test_tag_gives_both_supersenses(demo):
    assert list(labels(demo, SENTENCE, "Supersense").values()) == ["ANI", "ANI", "MAN", "DYN"]
    fine = labels(demo, SENTENCE, "FineSupersense")
    assert list(fine.values()) == ["animal", "person", "artifact", "act"]


def test_a_noun_outside_the_six_classes_gets_no_supersense(demo):
    (tagged,) = demo.tag(WEEKS)
    assert {"FineSupersense": "time"} in tagged.labels.values()
    assert labels(demo, WEEKS, "Supersense") == {"ministre": "ANI"}
    assert tagged.conllu.count("Supersense=") == 3


def test_an_editor_moves_a_noun_into_or_out_of_the_six_classes(demo_copy):
    demo_copy.decide(SetSupersenses("semaine", ["event"]), SetSupersenses("ministre", ["group"]))
    assert labels(demo_copy, WEEKS, "Supersense") == {"semaine": "DYN"}
    assert labels(demo_copy, WEEKS, "FineSupersense") == {"ministre": "group", "semaine": "event"}


def test_six_classes_are_measured_by_forced_choice_and_seven_as_tagged(demo, tmp_path):
    (tagged,) = demo.tag(WEEKS)
    path = tmp_path / "weeks.conllu"
    path.write_text(tagged.conllu.replace("=time", "=event"), encoding="utf-8")
    scores = demo.nouns.evaluate(path).inventories
    assert scores["six"].tokens == 2 and "outside" not in scores["six"].confusion
    assert scores["seven"].confusion["DYN"]["outside"] == 1


def test_the_nearest_nouns_share_a_class(demo):
    near = demo.nouns.nearest("médecin", 5)
    assert [next(iter(noun.signature)) for noun in near] == ["person"] * 5
    assert "médecin" not in [noun.lemma for noun in near]
    (both,) = demo.nouns.nearest({"man": 1, "INF": 1}, 1)
    assert min(both.signature["MAN"], both.signature["INF"]) > 0.5


@pytest.mark.parametrize(
    ("target", "cause"),
    [({"MAN": 2}, "from 0 to 1"), ({"MAN": 1, "food": 1}, "one inventory"), ("adopter", "verb")],
)
def test_a_bad_search_names_its_cause(demo, target, cause):
    with pytest.raises(LexbuildError, match=cause):
        demo.nouns.nearest(target)


def test_a_noun_with_two_facets_has_examples_of_each(demo):
    (pair,) = demo.nouns.polysemous("livre")
    assert (pair.kind, set(pair.examples)) == ("facets", {"artifact", "cognition"})
    words = [e.sentence[e.start : e.end] for found in pair.examples.values() for e in found]
    assert set(words) <= {"livre", "livres"}
    assert pair.examples["artifact"][0].sentence != pair.examples["cognition"][0].sentence


def test_a_context_signature_is_blind_to_the_noun(demo):
    person, thing = (
        demo.nouns.context(f"Le [{noun}] a déclaré que la séance était levée.")
        for noun in ("ministre", "camion")
    )
    assert person.context == thing.context
    assert max(thing.context, key=thing.context.get) == "ANI"
    assert max(thing.lexical, key=thing.lexical.get) == "MAN"
    assert "nsubj of déclarer" in thing.cues


def test_disagreements_open_onto_their_occurrences(demo):
    found = demo.nouns.disagreements(limit=5)
    assert len({noun.lemma for noun in found}) == 5
    for noun in found:
        assert noun.lexical[max(noun.context, key=noun.context.get)] < 0.5
    assert demo.nouns.context(found[0].occurrence_id) == found[0]
    assert demo.nouns.disagreements(found[0].lemma)[0] == found[0]


def test_checking_seeds_reports_each_kind_of_fault(demo, tmp_path):
    (tmp_path / "seeds.txt").write_text(OWN_SEEDS, encoding="utf-8")
    report = demo.nouns.check_seeds(tmp_path / "seeds.txt", 50)
    assert report.overlaps == {"chat": ["living", "thing"]}
    assert report.missing == {"living": ["licorne"]}
    assert (report.strays[0].lemma, report.strays[0].resembles) == ("père", "living")
    assert "député" in report.suggestions["living"]


def test_the_seeds_recipe_adds_a_users_inventory_to_the_other_two(demo_copy, tmp_path):
    (tmp_path / "seeds.txt").write_text(OWN_SEEDS, encoding="utf-8")
    demo_copy.build(recipe="seeds", encoder=MINILM.name, seeds=str(tmp_path / "seeds.txt"))
    found = [best(demo_copy, "député", inventory) for inventory in ("custom", "fine", "six")]
    assert found == ["living", "person", "ANI"]
    text = demo_copy.sql("SELECT sentence FROM noun_example WHERE lemma = 'député'")[0]["sentence"]
    assert labels(demo_copy, text, "CustomSupersense")["député"] == "living"


def test_heads_trained_on_a_users_labels_are_used_by_the_next_build(
    demo_copy, tagged_file, tmp_path
):
    text = tagged_file.read_text(encoding="utf-8")
    text = text.replace("FineSupersense=person", "CustomSupersense=human")
    text = re.sub(r"FineSupersense=\w+", "CustomSupersense=other", text)
    (tmp_path / "mine.conllu").write_text(text, encoding="utf-8")
    demo_copy.nouns.train(tmp_path / "mine.conllu", tmp_path / "heads.npz")
    demo_copy.home.settings_file.write_text("[build]\nheads = '../heads.npz'\n")
    demo_copy.build()
    assert [best(demo_copy, noun, "custom") for noun in ("ministre", "porte")] == ["human", "other"]
    assert best(demo_copy, "ministre", "fine") == "person"


def test_the_paper_recipe_tags_with_its_lstms(demo_copy, tagged_file, monkeypatch):
    small = partial(train_classifier, sizes=Sizes(8, 4, 8, 8))
    monkeypatch.setattr(noun_paper, "train_classifier", small)
    # The cached vectors stand in for those of the paper's encoder.
    cached = Layers.choose(12, every_layer=False)
    monkeypatch.setattr(Layers, "choose", lambda *_: cached)
    demo_copy.build(
        recipe="paper", encoder=MINILM.name, paper_examples=256, paper_labels=str(tagged_file)
    )
    noun = demo_copy.nouns.context("Le [ministre] parle.")
    assert list(noun.context) == list(noun.lexical) == ["ANI", "NAT", "MAN", "INF", "DYN", "STA"]
    assert not noun.cues
    assert best(demo_copy, "heure", "fine") == "time"
    taggers = demo_copy.nouns.evaluate(tagged_file, training=tagged_file).analysis.taggers
    assert taggers["build"] == pytest.approx(taggers["mlp"], abs=5)


def test_evaluation_reads_labels_from_misc_and_draws_the_curve(demo, tagged_file, tmp_path):
    curve = tmp_path / "curve.svg"
    arguments = (tagged_file, "--train", tagged_file, "--curve", curve)
    printed = run(demo, "eval", "supersenses", *arguments)
    assert "six: accuracy 100.0" in printed
    assert "fine: accuracy 100.0" in printed
    assert "most frequent" in curve.read_text()


def test_a_key_overrules_misc_and_its_labels_are_checked(demo, tagged_file, tmp_path):
    rows = [line.split("\t") for line in tagged_file.read_text(encoding="utf-8").splitlines()]
    token = next(f"1/{row[0]}" for row in rows if row[3:4] == ["NOUN"])
    (tmp_path / "key.tsv").write_text(f"token\tfine\n{token}\ttops\n")
    score = demo.nouns.evaluate(tagged_file, tmp_path / "key.tsv").inventories["fine"]
    assert (score.tokens, score.accuracy) == (1, 0)
    (tmp_path / "key.tsv").write_text(f"token\tfine\n{token}\tartefact\n")
    with pytest.raises(LexbuildError, match="'artefact', which is not one of"):
        demo.nouns.evaluate(tagged_file, tmp_path / "key.tsv")


def test_the_command_line_takes_a_signature(demo):
    printed = run(demo, "nouns", "nearest", "time=1", "-n", "3", "--json")
    assert [next(iter(noun["signature"])) for noun in json.loads(printed)] == ["time"] * 3


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (("nouns", "nearest", "pain"), "food 0.9"),
        (("nouns", "polysemous", "--kind", "facets"), "livre: facets"),
        (("nouns", "context", "Le [zorglub] a déclaré que non."), "nsubj of déclarer"),
        (("nouns", "disagreements"), "sentence\n---"),
        (("seeds", "check"), "In several classes, so left out: none"),
    ],
)
def test_each_command_prints_its_findings(demo, arguments, expected):
    assert expected in run(demo, *arguments)


@needs_shared
def test_the_shipped_heads_reach_their_accuracy_on_frsemcor(demo):
    scores = demo.nouns.evaluate(SHARED / "data/gold/frsemcor-dev.conllu").inventories
    assert scores["six"].accuracy >= 92.5
    assert scores["seven"].accuracy >= 92
    assert scores["fine"].accuracy >= 87
