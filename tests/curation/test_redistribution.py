"""A few placed lines teach the others, at once and for good."""

import numpy as np
import pytest
from curating import CORPORA, add, column, dump, lexicon, lines, members, senses, successor
from serving import error_in, texts, visiting
from typer.testing import CliRunner

from lexbuild import LexbuildError
from lexbuild.cli import make_app
from lexbuild.cli.teaching import Dialogue
from lexbuild.curation import changes as c
from lexbuild.drafting.edits import Edits
from lexbuild.drafting.grouping import Grouping
from lexbuild.drafting.lessons import guess_senses, senses_defined_by_hand
from lexbuild.model.decisions import Decision, Seen
from lexbuild.model.sentence import Occurrence

__all__ = ["lexicon"]

LINES = [Occurrence(number, 0, 1) for number in range(90)]


def grouping_after(induced, *changes):
    history = [
        Decision(number, number, None, change, "", "", None, Seen())
        for number, change in enumerate(changes, 1)
    ]
    return Grouping(dict(zip(LINES, induced, strict=True)), Edits("voler", history), drawn={})


def ids(start, end):
    return [line.id for line in LINES[start:end]]


def guessed(induced, *changes):
    """The senses of 90 lines, which lie in three clouds of 30."""
    noise = np.random.default_rng(0).normal(scale=0.08, size=(90, 20))
    points = (np.eye(20)[np.repeat([0, 1, 2], 30)] + noise).astype(np.float32)
    grouping = grouping_after(induced, *changes)
    guesses = guess_senses(LINES, points, grouping)
    return [guesses[one].sense if one in guesses else grouping.sense_of(one) for one in LINES]


def test_a_new_sense_takes_its_like_and_leaves_the_other_senses_alone():
    found = guessed([1] * 60 + [2] * 30, c.AddSense("voler", occurrences=ids(30, 32), new_sense=9))
    assert found == [1] * 30 + [9] * 30 + [2] * 30


def test_misplaced_lines_moved_both_ways_do_not_swap_two_senses():
    induced = [2] * 3 + [1] * 27 + [1] * 3 + [2] * 27 + [3] * 30
    moves = [c.MoveOccurrences(1, ids(0, 3)), c.MoveOccurrences(2, ids(30, 33))]
    assert guessed(induced, *moves) == [1] * 30 + [2] * 30 + [3] * 30


def test_senses_that_an_editor_defines_replace_those_that_they_account_for():
    made = [
        c.AddSense("voler", occurrences=ids(0, 3), new_sense=8),
        c.AddSense("voler", occurrences=ids(30, 33), new_sense=9),
    ]
    assert guessed([1] * 60 + [2] * 30, *made) == [8] * 30 + [9] * 30 + [2] * 30


def test_placed_lines_and_those_of_approved_senses_never_move():
    changes = [
        c.MoveOccurrences(2, ids(0, 1)),
        c.EditSense(3, status="approved"),
        c.AddSense("voler", occurrences=ids(60, 65), new_sense=9),
    ]
    found = guessed([1] * 30 + [2] * 30 + [3] * 30, *changes)
    assert found[0] == 2 and found[65:] == [3] * 25


def test_moves_into_both_halves_of_a_split_do_not_define_the_verb_anew():
    split = c.SplitSense(1, ids(0, 10), staying=ids(10, 20), new_sense=9)
    moves = [c.MoveOccurrences(1, ids(20, 23)), c.MoveOccurrences(9, ids(23, 26))]
    assert senses_defined_by_hand(grouping_after([1] * 20 + [2] * 70, split, *moves)) == []


def lines_meaning(lexicon, meaning):
    """Some words stand in for gold senses here."""
    words = {
        "steal": "bijou|argent|vélo|voiture|bonbon|pomme|téléphone|matériel|portefeuille|fromage",
        "fly": "avion|oiseau|abeille|drone|papillon|mouche|aigle|hirondelle|canard|guêpe",
    }
    query = """SELECT occurrence_id FROM concordance
               WHERE lemma = 'voler' AND left_context || right_context ~ %s ORDER BY 1"""
    return column(lexicon, query, words[meaning])


def define_two_senses(lexicon):
    examples = [lines_meaning(lexicon, meaning)[:3] for meaning in ("steal", "fly")]
    return lexicon.decide(*(c.AddSense("voler", occurrences=ids) for ids in examples)).new_senses


def share_in(lexicon, sense, wanted):
    return len(set(wanted) & set(members(lexicon, sense))) / len(wanted)


def test_a_redistribution_shows_at_once_outlives_builds_and_can_be_undone(lexicon):
    with pytest.raises(LexbuildError, match="nothing to learn from"):
        lexicon.decide(c.Redistribute("voler"))
    lexicon.build(granularity=0.1)
    [whole] = senses(lexicon)
    steal, fly = define_two_senses(lexicon)
    before = dump(lexicon)
    preview = lexicon.decide(c.Redistribute("voler"), preview=True)
    assert dump(lexicon) == before
    outcome = lexicon.decide(c.Redistribute("voler"))
    assert outcome.redistributed == preview.redistributed
    assert set(senses(lexicon)) == {steal, fly} and successor(lexicon, whole) in (steal, fly)
    assert share_in(lexicon, steal, lines_meaning(lexicon, "steal")) > 0.8
    assert share_in(lexicon, fly, lines_meaning(lexicon, "fly")) > 0.8
    assert len(lexicon.verbs.lines("voler", placed=True)) == 6
    lexicon.undo()
    assert dump(lexicon) == before

    lexicon.decide(c.Redistribute("voler"))
    taught = lines(lexicon)
    lexicon.build(granularity=5)
    assert lines(lexicon) == taught
    [tagged] = lexicon.tag("Un bandit a volé trois diamants au bijoutier.")
    assert f"Sense={steal}" in tagged.conllu


def test_the_lines_of_a_later_corpus_follow_a_redistribution(lexicon):
    lexicon.remove_corpus(CORPORA[0])
    lexicon.build(granularity=0.1, max_loss=1)
    steal, fly = define_two_senses(lexicon)
    lexicon.decide(c.Redistribute("voler"))
    taught = lines(lexicon)
    add(lexicon, CORPORA[0])
    lexicon.build(granularity=0.1)
    assert taught.items() < lines(lexicon).items() and set(senses(lexicon)) == {steal, fly}
    new_thefts = [line for line in lines_meaning(lexicon, "steal") if line not in taught]
    assert share_in(lexicon, steal, new_thefts) > 0.8


def test_the_command_line_lists_ids_previews_and_asks_with_one_key(lexicon, monkeypatch):
    monkeypatch.setattr("lexbuild.cli.options.Lexicon", lambda quiet: lexicon)

    def run(*arguments):
        return CliRunner().invoke(make_app(["sense"]), ["sense", *arguments]).output

    steal, _ = define_two_senses(lexicon)
    assert f"{members(lexicon, steal)[0]}  {steal}" in run("lines", "voler", "--placed")
    moved = lexicon.decide(c.Redistribute("voler"), preview=True).redistributed
    assert moved[0] in run("redistribute", "voler", "--preview")
    first, second = (doubt.line.occurrence_id for doubt in lexicon.verbs.doubts("voler", 2))
    assert first in run("doubts", "voler", "-n", "1")

    top = next(iter(senses(lexicon)))
    monkeypatch.setattr("typer.getchar", iter("2un1q").__next__)
    Dialogue(lexicon, "voler", author="Ana").run()
    placed = {one.occurrence_id: one.sense_id for one in lexicon.verbs.lines("voler", placed=True)}
    assert placed[second] == top and first not in placed


def test_the_workbench_previews_asks_and_adds_an_idiom(lexicon):
    with visiting(lexicon) as web:
        refusal = web.submit("/decide/redistribute", 400, lemma="voler", preview="1")
        assert "Move some lines" in error_in(refusal)
        steal, _ = define_two_senses(lexicon)
        preview = web.submit("/decide/redistribute", lemma="voler", preview="1")
        assert preview.xpath("//ul[@class='guesses']/li")

        [asked] = web.page("/teach/voler").xpath("//input[@name='line']/@value")
        assert asked == lexicon.verbs.doubts("voler")[0].line.occurrence_id
        page = web.submit("/decide/teach", lemma="voler", line=asked, to=steal, back="/teach/voler")
        assert page.xpath("//input[@name='line']/@value") != [asked]
        assert texts(page, "//*[@id='total']")[0].startswith("7 lines placed")
        assert len(members(lexicon, steal)) > 10
        assert "4 placed" in texts(web.page("/verb/voler"), f"//*[@id='sense-{steal}']/div/a")
        placed = web.page("/concordance/verb/voler", sense=steal, placed=1)
        assert texts(placed, "//*[@id='total']") == ["4 lines"]

        typed = {"lemma": "porter", "form": "porter une robe", "back": "/verb/porter"}
        found = web.submit("/decide/add_idiom", preview="1", **typed)
        assert "in the whole corpus" in texts(found, "//*[@class='preview columns']")[0]
        web.submit("/decide/add_idiom", **typed)
        assert web.page("/decide/idiom", lemma="porter", idiom=typed["form"]).xpath("//textarea")
        page = web.submit("/decide/idiom", idiom=typed.pop("form"), gloss="<Plaider>", **typed)
        assert texts(page, "//p[@class='gloss']") == ["<Plaider>"]
