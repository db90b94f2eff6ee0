"""Word sketches, the concordance asked by structure, and the view `argument`."""

import json
from collections import Counter
from math import log2

import pytest
from curating import column, lexicon, members, senses
from serving import error_in, send, texts, total, visiting
from typer.testing import CliRunner

from lexbuild import Lexicon
from lexbuild.cli import make_app
from lexbuild.curation import changes
from lexbuild.errors import LexbuildError
from lexbuild.languages import load_language
from lexbuild.methods.noun_collocates import read_noun_collocates
from lexbuild.model.conditions import SlotCondition, parse_conditions
from lexbuild.model.headword import VERB
from lexbuild.model.sentence import Sentence, Token
from lexbuild.store import line_ranks
from lexbuild.store.statements import execute, read_rows

__all__ = ["lexicon"]

ARGUMENTS = "SELECT * FROM argument WHERE lemma = 'voler' ORDER BY occurrence_id, slot, filler"


def relation_of(sketch, slot, heads=None):
    return next(one for one in sketch.relations if (one.slot, one.heads) == (slot, heads))


def frequencies(sketch, slot, heads=None):
    return {one.word: one.frequency for one in relation_of(sketch, slot, heads).collocations}


def found(lexicon, where="", **filters):
    return {line.occurrence_id for line in lexicon.concordance("voler", where, **filters)}


def with_argument(lexicon, condition):
    query = f"SELECT occurrence_id FROM argument WHERE lemma = 'voler' AND {condition}"
    return set(column(lexicon, query))


def drop_index(lexicon):
    with lexicon.database.engine.begin() as connection:
        for table in ("indexed_build", "slot_content", "filler_count", "line_rank"):
            execute(connection, f"DELETE FROM lexbuild.{table}")


def reopened(lexicon):
    return Lexicon(lexicon.home.path, lexicon.home.database_url)


def run(lexicon, monkeypatch, *arguments):
    monkeypatch.setattr("lexbuild.cli.options.Lexicon", lambda quiet: lexicon)
    done = CliRunner().invoke(make_app([arguments[0]]), arguments)
    assert done.exit_code == 0, done.exception
    return done.output


def test_a_nouns_modifiers_and_complements_are_read_from_the_tree():
    words = [
        ("vieille", "vieux", "ADJ", 1, "amod"),
        ("porte", "porte", "NOUN", 6, "nsubj"),
        ("du", "du", "ADP", 3, "case"),
        ("jardin", "jardin", "NOUN", 1, "nmod"),
        ("et", "et", "CCONJ", 5, "cc"),
        ("volets", "volet", "NOUN", 1, "conj"),
        ("verts", "vert", "ADJ", -1, "root"),
    ]
    text = " ".join(word[0] for word in words)
    tokens = [
        Token(text.index(form), text.index(form) + len(form), form, lemma, pos, "_", head, relation)
        for form, lemma, pos, head, relation in words
    ]
    types = {"porte": "artifact", "volet": "", "jardin": "object"}
    collocates = read_noun_collocates(Sentence(text, tokens), load_language("fr"), types)
    assert {(one.lemma, one.slot, one.filler, one.supersense) for one in collocates} == {
        ("porte", "amod", "vieux", ""),
        ("porte", "nmod:de", "jardin", "object"),
        ("porte", "conj", "volet", ""),
        ("porte", "pred", "vert", ""),
        ("volet", "conj", "porte", "artifact"),
    }


def test_conditions_are_read_as_people_type_them_and_refused_with_the_rule():
    assert parse_conditions(" OBJ = porte | fenêtre ; No obl:à; *=[PERSON];", VERB) == [
        SlotCondition("obj", ("porte", "fenêtre")),
        SlotCondition("obl:à", absent=True),
        SlotCondition("*", supersense="person"),
    ]
    for typed in ("obj=", "objet=porte", "obj=[persn]", "obj=a=b", "amod=grand"):
        with pytest.raises(LexbuildError, match=r"is not a|must be one of"):
            parse_conditions(typed, VERB)


def test_a_sketch_counts_the_fillers_of_the_view_and_scores_them_by_log_dice(demo):
    [sketch] = demo.sketch("porter", limit=500)
    rows = demo.sql(
        "SELECT * FROM argument WHERE lemma = 'porter' AND slot = 'obj' AND span_start >= 0"
    )
    assert frequencies(sketch, "obj") == Counter(row["filler"] for row in rows if row["listed"])
    objects = relation_of(sketch, "obj")
    assert objects.frequency == len({row["occurrence_id"] for row in rows})

    nouns = demo.sql("SELECT lemma, frequency FROM entry WHERE pos = 'NOUN'")
    alone = {row["lemma"]: row["frequency"] for row in nouns}
    one = next(one for one in objects.collocations if one.word in alone)
    expected = 14 + log2(2 * one.frequency / (objects.frequency + alone[one.word]))
    assert one.log_dice == pytest.approx(expected, abs=0.01)
    [of_noun] = demo.sketch(one.word, pos="noun", limit=500)
    assert frequencies(of_noun, "obj", heads=VERB)["porter"] == one.frequency


def test_the_view_gives_each_fillers_place_in_its_sentence(demo):
    rows = demo.sql("""
        SELECT filler, span_start, span_end, left_context || keyword || right_context AS text,
               (argument.sense_id, argument.frame) = (line.sense_id, line.frame) AS agrees
        FROM argument JOIN concordance line USING (occurrence_id, lemma)
        WHERE lemma = 'voler' AND realisation = 'pronoun'""")
    assert rows
    for row in rows:
        assert row["text"][row["span_start"] : row["span_end"]].lower() == row["filler"]
        assert row["agrees"]


def test_two_sketches_have_the_same_words_with_the_counts_of_each(demo, monkeypatch):
    compared = demo.sketch("voler", "porter", limit=3)
    assert list(frequencies(compared[0], "obj")) == list(frequencies(compared[1], "obj"))
    for sketch in compared:
        whole = frequencies(demo.sketch(sketch.lemma, limit=500)[0], "obj")
        assert all(whole.get(word, 0) == n for word, n in frequencies(sketch, "obj").items())
    printed = json.loads(run(demo, monkeypatch, "sketch", "voler", "porter", "-n", "3", "--json"))
    with visiting(demo) as web:
        assert web.get("/api/sketch/voler?other=porter&limit=3").json() == printed
        assert "no entry 'xyzzy'" in error_in(web.page("/sketch/verb/voler", 400, other="xyzzy"))
    with pytest.raises(LexbuildError, match="has no sense"):
        demo.sketch("voler", sense=next(iter(senses(demo, "porter"))))


def test_conditions_combine_and_find_what_sql_finds(lexicon):
    people = with_argument(lexicon, "slot = 'subj' AND supersense = 'person'")
    objects = with_argument(lexicon, "slot = 'obj'")
    assert people - objects and people & objects
    assert found(lexicon, "subj=[person]; no obj") == people - objects
    assert found(lexicon, "subj=[person]; obj") == people & objects
    passive = with_argument(lexicon, "voice = 'passive'")
    assert found(lexicon, voice="passive") == passive != set()
    in_press = set(column(lexicon, "SELECT occurrence_id FROM concordance WHERE corpus = 'presse'"))
    assert found(lexicon, "obj", corpus="presse") == objects & in_press != objects
    with visiting(lexicon) as web:
        answer = web.get("/api/concordance/voler", params={"where": "obj", "limit": 500}).json()
        assert {line["occurrence_id"] for line in answer["lines"]} == objects
        [form] = web.page("/ask/verb/voler", where="subj=[person]").xpath("//main//form")
        fields = dict(form.form_values()) | {"has.2": "no", "slot.2": "obj"}
        assert total(web.page(form.action, **fields)) == len(people - objects)


def test_the_index_follows_decisions_and_their_undoing_and_a_release_keeps_its_own(lexicon):
    before = lexicon.sql(ARGUMENTS)
    lexicon.release("v1")
    retyped, removed, given, *_ = sorted(with_argument(lexicon, "slot = 'obj'"))
    lexicon.decide(
        changes.CorrectOccurrence(retyped, fillers={"obj": "zeppelin"}),
        changes.CorrectOccurrence(removed, is_verb=False),
        changes.CorrectOccurrence(given, lemma="porter"),
        changes.WriteExample(next(iter(senses(lexicon))), "Il [vole] un dirigeable."),
    )
    objects = frequencies(lexicon.sketch("voler", limit=500)[0], "obj")
    assert objects["zeppelin"] == 1 and "dirigeable" not in objects
    assert found(lexicon, "obj=zeppelin") == {retyped}
    assert not {removed, given} & with_argument(lexicon, "true")
    assert given in column(lexicon, "SELECT occurrence_id FROM argument WHERE lemma = 'porter'")
    assert lexicon.sql(ARGUMENTS, release="v1") == before

    decided = lexicon.sql(ARGUMENTS)
    drop_index(lexicon)
    assert reopened(lexicon).sql(ARGUMENTS) == decided
    lexicon.undo()
    assert lexicon.sql(ARGUMENTS) == before


def test_a_nouns_complement_takes_the_supersense_that_an_editor_gives_it(demo_copy):
    with demo_copy.database.snapshot() as connection:
        query = """SELECT lemma, filler FROM lexbuild.collocate
                   WHERE slot = 'nmod:de' AND supersense NOT IN ('', 'plant') ORDER BY 1, 2"""
        pair = read_rows(connection, query)[0]
    demo_copy.decide(changes.SetSupersenses(pair["filler"], ["plant"]))
    [sketch] = demo_copy.sketch(pair["lemma"], pos="noun", limit=500)
    plants = relation_of(sketch, "nmod:de").by_supersense()["plant"]
    assert pair["filler"] in [one.word for one in plants]
    assert demo_copy.concordance(pair["lemma"], f"nmod:de={pair['filler']}[plant]", pos="noun")


def test_a_purged_corpus_leaves_the_sketches_of_nouns(lexicon):
    query = """SELECT lemma FROM concordance WHERE pos = 'NOUN' AND corpus = 'presse'
               GROUP BY lemma ORDER BY count(*) DESC, lemma LIMIT 10"""
    nouns = column(lexicon, query)

    def adjectives():
        sketches = [lexicon.sketch(noun, pos="noun")[0] for noun in nouns]
        relations = [one for sketch in sketches for one in sketch.relations if one.slot == "amod"]
        lines = [line for noun in nouns for line in lexicon.concordance(noun, "amod", pos="noun")]
        assert sum(relation.frequency for relation in relations) == len(lines)
        return len(lines)

    before = adjectives()
    lexicon.remove_corpus("presse", purge=True)
    assert adjectives() < before


def test_all_the_lines_found_are_moved_by_one_decision(lexicon, monkeypatch):
    monkeypatch.setattr("lexbuild.web.pages.concordance.PAGE_SIZE", 2)
    wanted = found(lexicon, "no obj")
    sense = lexicon.decide(changes.AddSense("voler", gloss="Dans les airs")).new_senses[0]
    with visiting(lexicon) as web:
        page = web.page("/concordance/verb/voler", where="no obj")
        fields = dict(page.xpath("//form[@id='lines']")[0].form_values()) | {"to": sense}
        assert page.xpath("//*[@name='found']/@value") == [str(len(wanted))] and len(wanted) > 2

        stale = web.submit("/decide/move", 400, found=len(wanted) + 1, **fields)
        assert f"now find {len(wanted)} lines" in error_in(stale)
        with monkeypatch.context() as patch:
            patch.setattr("lexbuild.web.all_found.MOST_LINES", 2)
            too_many = web.submit("/decide/move", 400, found=len(wanted), **fields)
        assert "2 lines at most" in error_in(too_many) and members(lexicon, sense) == []
        web.submit("/decide/move", found=len(wanted), **fields)
        assert set(members(lexicon, sense)) == wanted
        assert column(lexicon, "SELECT kind FROM history ORDER BY decision_id")[1:] == [
            "MoveOccurrences"
        ]
        web.submit("/undo")
        assert members(lexicon, sense) == []

        del fields["version"]
        form = web.page("/decide/correct", found=len(wanted), **fields)
        assert texts(form, "//main//h2") == [f"Correct the analysis of {len(wanted)} lines"]
        send(web, form, is_verb="no")
        assert found(lexicon, excluded=True) == wanted
    [row] = run(lexicon, monkeypatch, "history", "-n", "1").splitlines()[2:]
    assert f"{len(wanted)} decisions" in row
    each = run(lexicon, monkeypatch, "history", "--each", "-n", "500")
    assert each.count("CorrectOccurrence") == len(wanted)


def test_lines_that_were_ranked_beforehand_come_in_the_same_order(lexicon, monkeypatch):
    def orders():
        with visiting(lexicon) as web:
            return [
                web.get(f"/api/concordance/voler?order={order}&limit=4&{rest}").json()
                for order in ("left", "keyword", "right")
                for rest in ("page=1", "page=2", "page=4", "where=obj&page=2")
            ]

    sorted_on_demand = orders()
    monkeypatch.setattr(line_ranks, "FEWEST_RANKED_LINES", 1)
    monkeypatch.setattr("lexbuild.store.concordance._FIRST_RANKS", 8)
    drop_index(lexicon)
    with reopened(lexicon).database.snapshot() as connection:
        [build] = column(lexicon, "SELECT build_id FROM build WHERE status = 'published'")
        assert line_ranks.has_ranked_lines(connection, build, "voler", VERB)
    assert orders() == sorted_on_demand
