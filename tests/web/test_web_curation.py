"""Every form, filled in as its page offers it."""

import pytest
from conftest import wait_until
from curating import column, examples, lines, members, senses
from serving import error_in, texts, visiting

from lexbuild.cli.demo import DEMO_CORPUS
from lexbuild.curation.changes import (
    AddSense,
    CorrectOccurrence,
    EditSense,
    MergeSenses,
    MoveOccurrences,
)
from lexbuild.errors import Held
from lexbuild.exchange import FORMATS
from lexbuild.web.forms import FORMS


@pytest.fixture
def web(demo_copy):
    with visiting(demo_copy) as visitor:
        yield visitor


def fields_of(page):
    fields = {}
    for name, value in page.xpath("//form[contains(@class, 'decision')]")[0].form_values():
        fields.setdefault(name, []).append(value)
    return fields


def opened(web, kind, **query):
    return fields_of(web.page(f"/decide/{kind}", **{"lemma": "voler", "back": "/history", **query}))


def test_every_kind_of_decision(web, demo_copy):
    lexicon, sent = demo_copy, set()

    def decide(kind, query, /, **typed):
        response = web.post(f"/decide/{kind}", data=opened(web, kind, **query) | typed)
        assert response.status_code == 303, response.text
        sent.add(kind)
        return senses(lexicon)

    first, second, *_ = senses(lexicon)
    own, [a, b, c, d, *_] = {"sense": first}, members(lexicon, first)

    sense = decide("sense", own, gloss="dérober", registers="fam., vieilli")[first]
    assert (sense.gloss, sense.registers) == ("dérober", ["fam.", "vieilli"])
    assert "label" not in column(lexicon, "SELECT change FROM history")[0]
    assert decide("status", own, status="approved")[first].status == "approved"
    assert list(decide("order", {}, order=[second, first]))[:2] == [second, first]
    decide("move", {"line": [a, b]}, to=second)
    assert {a, b} <= set(members(lexicon, second))
    assert decide("nest", own, parent=second)[first].number == "1a"
    assert decide("refer", own, target=second)[first].references
    assert not decide("unrefer", own, target=second)[first].references
    added = max(decide("add", {"line": c}, gloss="planer"))
    assert members(lexicon, added) == [c]
    assert added not in decide("merge", own, other=added)
    assert members(lexicon, max(decide("split", own | {"line": c}))) == [c]

    frames = decide("frame", own, frame="subj + obl:malgré", accepted="yes")[first].frames
    assert frames[-1].frame == "subj+obl:malgré"
    frame = own | {"frame": "subj+obl:malgré"}
    frames = decide("frame", frame, **{"type.obl:malgré": "animal, plant"})[first].frames
    assert set(frames[-1].slots[1].supersenses) == {"animal", "plant"}
    slots = decide("slot", frame | {"slot": "obl:malgré"}, role="obstacle")[first].frames[-1].slots
    assert slots[1].role == "obstacle"
    linked = decide("link", frame, other=f"{first} {frames[0].frame}", kind="causative")
    assert [link.kind for link in linked[first].frames[-1].alternations] == ["causative"]
    assert decide("frame", frame, accepted="no")[first].frames == frames[:-1]

    shortened = opened(web, "pin", line=d)["text"][0].strip().removesuffix(".").strip()
    assert shortened in [
        e.sentence for e in examples(decide("pin", {"line": d}, text=shortened)[first])
    ]
    assert web.page("/verb/voler").xpath("//button[.='Unpin']/@value") == [d]
    assert not any(e.pinned for e in examples(decide("unpin", {"line": d})[first]))
    assert d not in [e.occurrence_id for e in examples(decide("ban", {"line": d})[first])]
    assert web.page("/verb/voler").xpath("//button[.='Unban']/@value") == [d]
    decide("unban", {"line": d})
    assert not web.page("/verb/voler").xpath("//button[.='Unban']")
    written = "On a volé le vélo de Zoé."
    assert written in [e.sentence for e in examples(decide("write", own, text=written)[first])]
    assert "vélo" in texts(web.page("/concordance/verb/voler", contains="Zoé"), "//tbody//mark")

    decide("correct", {"line": d}, parse="subj+iobj")
    listed = web.page("/concordance/verb/voler", frame="subj+iobj").xpath("//tbody/tr/@id")
    assert listed == [f"line-{d}"]
    decide("correct", {"line": d}, is_verb="no")
    assert d not in lines(lexicon)
    assert web.page("/concordance/verb/voler", excluded=1).xpath("//tbody/tr/@id") == listed
    decide("correct", {}, line=d, is_verb="yes")
    assert d in lines(lexicon)

    before = texts(web.page("/similar-nouns/livre"), "//main//a")
    decide("supersenses", {"lemma": "livre", "pos": "noun"}, supersense="animal")
    assert column(lexicon, "SELECT ani FROM noun_signature WHERE lemma = 'livre'") == [1]
    assert texts(web.page("/similar-nouns/livre"), "//main//a") != before
    decide("gloss", {"lemma": "livre", "pos": "noun"}, supersense="artifact", gloss="Un volume.")
    assert column(lexicon, "SELECT gloss FROM noun_gloss") == ["Un volume."]
    decide("entry", {}, status="editing", assignee="Ana")
    assert texts(web.page("/browse", assignee="Ana", status="editing"), "//table//th/a") == [
        "voler"
    ]
    table = lexicon.home.path / "petit.csv"
    table.write_text("lemma,id,gloss\nvoler,1,Dérober.\n", encoding="utf-8")
    lexicon.dictionaries.add(table, "petit")
    adopted = decide("dictionary_link", own, outside="petit\t1", verdict="adopt")[first]
    assert (adopted.gloss, adopted.gloss_source) == ("Dérober.", "petit")

    [doubt] = lexicon.verbs.doubts("voler", limit=1)
    decide("teach", {"line": doubt.line.occurrence_id}, to=second)
    assert lines(lexicon)[doubt.line.occurrence_id] == second
    decide("redistribute", {})
    decide("add_idiom", {}, form="voler bas")
    decide("idiom", {"idiom": "voler bas"}, form="voler très bas")
    assert [idiom.form for idiom in lexicon.verbs.idioms("voler")][:1] == ["voler très bas"]

    assert sent == set(FORMS)
    told = texts(web.page("/history"), "//*[@class='what']")
    assert len(told) == column(lexicon, "SELECT count(DISTINCT batch_id) FROM history")[0]
    assert f"Moved 2 lines to sense № {second}" in told
    assert web.page("/map/voler").xpath("//circle") and web.page("/verb/voler").xpath("//article")


def test_a_bulk_decision_is_one_row_of_the_history_with_its_sentences_on_demand(web, demo_copy):
    first, second, *_ = senses(demo_copy)
    chosen = members(demo_copy, first)[:3]
    query = """SELECT left_context || keyword || right_context FROM concordance
               WHERE occurrence_id = ANY(%s)"""
    sentences = sorted(column(demo_copy, query, chosen))
    web.submit("/decide/move", lemma="voler", line=chosen, to=second)
    done = web.submit("/decide/ban", lemma="voler", line=chosen, back="/history")
    assert texts(done, "//*[@class='toast']/button[@data-key]") == ["Undo 3 decisions u"]
    assert texts(done, "//li//button") == ["Undo 3 decisions", "Undo"]

    [form] = done.xpath("//li[@id='decision-2']/form")
    page = web.submit("/undo", **dict(form.form_values()))
    moved = f"Moved 3 lines to sense № {second}"
    assert texts(page, "//*[@class='what']") == [
        "Undid decision 4: Banned an example, and 2 more decisions",
        "Banned 3 lines",
        moved,
    ]
    assert texts(page, "//li//button") == ["Redo 3 decisions", "Undo"]
    assert page.xpath("//li//button/@title")[-1] == f"Undo ({moved})"
    links = page.xpath("//a[.='Sentences']/@href")
    assert len(links) == 3
    for link in links:
        quoted = web.page(link).xpath("//*[@class='quoted']")
        assert sorted(one.text_content() for one in quoted) == sentences


def test_senses_keep_their_digits_while_lines_are_moved(web, demo_copy):
    def digits(page):
        buttons = page.xpath("//button[@name='to']")
        return {button.get("data-key"): int(button.get("value")) for button in buttons}

    def move(page, lines, to):
        [form] = page.xpath("//form[@id='lines']")
        return web.submit("/decide/move", **dict(form.form_values()), line=lines, to=to)

    first, second, *_ = senses(demo_copy)
    *most, last = members(demo_copy, first)
    page = web.page("/concordance/verb/voler")
    at_first = digits(page)
    page = move(page, most, to=second)
    assert next(iter(senses(demo_copy))) == second, "the ranks have changed"
    assert digits(page) == at_first
    page = move(page, [last], to=second)
    assert digits(page).items() <= at_first.items() and digits(page)["2"] == second


def test_a_hidden_entry_can_be_found_and_shown_again(web, demo_copy):
    page = web.submit(
        "/decide/entry", 404, **opened(web, "entry", back="/verb/voler"), hidden="yes"
    )
    assert "has hidden this verb" in texts(page, "//main")[0]
    assert "voler" not in [match["lemma"] for match in web.get("/api/search?q=volé").json()]
    assert texts(web.page("/browse", status="hidden"), "//table//th/a") == ["voler"]
    web.submit("/decide/entry", lemma="voler", hidden="no")
    assert senses(demo_copy)


def test_a_preview_or_a_mistake_records_nothing_and_keeps_what_was_typed(web, demo_copy):
    first = next(iter(senses(demo_copy)))
    page = web.submit("/decide/split", **opened(web, "split", sense=first), preview=1)
    assert len(page.xpath("//*[@aria-label='Preview']/section")) == 2
    typed = {"frame": "nonsense", "pattern": "<kept>", "accepted": "yes"}
    page = web.submit("/decide/frame", 400, **opened(web, "frame", sense=first) | typed)
    assert "not a frame" in error_in(page) and fields_of(page)["pattern"] == ["<kept>"]
    untouched = opened(web, "sense", sense=first)
    assert "Nothing was changed" in error_in(web.submit("/decide/sense", 400, **untouched))
    assert "Select some lines" in error_in(web.submit("/decide/move", 400, lemma="voler", to=first))
    for kind in FORMS:
        nonsense = dict.fromkeys(("line", "to", "other", "order", "version", "frame"), "x\0")
        fields = nonsense | {"lemma": "voler", "sense": first, "back": "//elsewhere"}
        assert error_in(web.submit(f"/decide/{kind}", 400, **fields))
    assert demo_copy.sql("SELECT * FROM history") == []


def test_work_on_another_sense_is_no_conflict_and_a_merged_sense_gives_back_the_text(
    web, demo_copy
):
    first, second, *_ = senses(demo_copy)
    fields = opened(web, "sense", sense=second)
    demo_copy.decide(EditSense(first, gloss="ailleurs"), author="Ben")
    web.submit("/decide/sense", **fields | {"gloss": "planer"})
    fields = opened(web, "sense", sense=second)
    demo_copy.decide(MergeSenses(first, [second]), author="Ben")
    page = web.submit("/decide/sense", 409, **fields | {"gloss": "une longue glose"})
    assert "Ben" in error_in(page) and texts(page, "//textarea") == ["une longue glose"]


def test_a_form_opened_on_a_sense_that_a_colleague_empties_gives_back_the_text(web, demo_copy):
    first, second, *_ = senses(demo_copy)
    fields = opened(web, "sense", sense=second)
    emptying = MoveOccurrences(first, members(demo_copy, second))
    demo_copy.decide(EditSense(first, gloss="de Ben"), emptying, author="Ben")
    page = web.submit("/decide/sense", 409, **fields | {"gloss": "une longue glose"})
    assert "Ben" in error_in(page) and texts(page, "//textarea") == ["une longue glose"]
    assert senses(demo_copy)[first].gloss == "de Ben"


def test_redo_does_not_replace_a_later_gloss(web, demo_copy):
    first = next(iter(senses(demo_copy)))
    web.submit("/decide/sense", **opened(web, "sense", sense=first) | {"gloss": "planer"})
    web.submit("/undo", decision=1, back="/history")
    demo_copy.decide(EditSense(first, gloss="de Ben"), author="Ben")
    page = web.submit("/undo", 409, decision=2, back="/history")
    assert "de Ben" in texts(page, "//main")[0] and senses(demo_copy)[first].gloss == "de Ben"


def test_put_back_returns_a_line_from_another_verb(web, demo_copy):
    line = next(iter(lines(demo_copy)))
    for lemma in ("porter", "compter"):
        demo_copy.decide(CorrectOccurrence(line, lemma=lemma))
    [form] = web.page("/concordance/verb/voler", excluded=1).xpath("//form[@id='lines']")
    web.submit("/decide/correct", **dict(form.form_values()), line=line, is_verb="yes")
    query = "SELECT lemma FROM concordance WHERE occurrence_id = %s"
    assert column(demo_copy, query, line) == ["voler"]


def test_the_supersenses_form_shows_what_an_editor_ticked(web, demo_copy):
    noun = {"lemma": "livre", "pos": "noun"}
    for ticked in (["ANI"], ["plant", "STA"]):
        web.submit(
            "/decide/supersenses", **opened(web, "supersenses", **noun) | {"supersense": ticked}
        )
        before = demo_copy.entries("livre")[-1].supersenses
        fields = opened(web, "supersenses", **noun)
        assert fields["supersense"] == ticked
        web.submit("/decide/supersenses", **fields)
        assert demo_copy.entries("livre")[-1].supersenses == before


def test_a_verb_whose_only_sense_was_undone_can_be_started_again(web, demo_copy):
    demo_copy.decide(AddSense("chaparder", "une erreur"))
    demo_copy.undo()
    web.submit("/decide/add", **opened(web, "add", lemma="chaparder") | {"gloss": "voler peu"})
    assert [sense.gloss for sense in senses(demo_copy, "chaparder").values()] == ["voler peu"]


def test_a_form_leads_back_only_to_the_workbench(web, demo_copy):
    for number, back in enumerate(
        ("//elsewhere.invalid", "/\\elsewhere.invalid", "https:x", "/\n")
    ):
        response = web.post("/decide/entry", data={"lemma": "voler", "note": number, "back": back})
        assert response.headers["location"] == f"{web.base_url.path}?done={number + 1}"


def test_the_review_queue_leads_through_each_sense_once(web, demo_copy):
    demo_copy.decide(*(AddSense(lemma, "sans preuve") for lemma in ("voler", "porter", "a/b?")))
    queue = [str(i["sense_id"]) for i in demo_copy.review_queue() if "no evidence" in i["reasons"]]
    page, visited = web.page("/review/next", reason="no evidence"), []
    while bars := page.xpath("//form[@class='review-bar']"):
        visited.append((fields := dict(bars[0].form_values()))["sense"])
        if len(visited) % 2:
            response = web.post("/decide/status", data=fields | {"status": "approved"})
            page = web.page(response.headers["location"])
        else:
            page = web.page(bars[0].xpath("a[@data-key='n']/@href")[0])
    assert len(queue) >= 3 and visited == queue
    assert "end of the queue" in texts(page, "//main")[0]


def test_spread_counts_genres_and_years_and_survives_a_removed_corpus(web, demo_copy):
    with demo_copy.database.engine.begin() as connection:
        connection.exec_driver_sql("""UPDATE lexbuild.document SET metadata = jsonb_build_object(
            'date', CASE name WHEN 'presse' THEN '1999-05-01' ELSE '2004' END, 'title', name,
            'genre', CASE name WHEN 'presse' THEN 'news' ELSE '<other>' END)""")
    page = web.page("/spread/verb/voler")
    assert texts(page, "//caption")[:3] == ["corpus", "genre", "date"]
    assert "title" not in texts(page, "//caption")
    query = "SELECT occurrence_id FROM concordance WHERE (lemma, document) = ('voler', 'presse')"
    for value in ("news", "1999"):
        [link] = page.xpath(f"//tr[th='{value}']//a")
        listed = web.page(link.get("href")).xpath("//input[@name='line']/@value")
        assert sorted(listed) == sorted(column(demo_copy, query)) and link.text == str(len(listed))
    demo_copy.remove_corpus("demo")
    assert "has been removed" not in texts(web.page("/concordance/verb/voler"), "//tbody/tr")[0]
    demo_copy.remove_corpus("demo", purge=True)
    assert "has been removed" in texts(web.page("/concordance/verb/voler"), "//tbody/tr")[0]
    assert "No loaded corpus" in texts(web.page("/spread/verb/voler"), "//main")[0]
    assert not web.page("/map/voler").xpath("//circle")


def test_a_download_follows_decisions_and_a_release_does_not(web, demo_copy, tmp_path):
    web.submit("/releases", name="v1")
    assert b"planer haut" not in (before := web.get("/download/tei?profile=verbs")).content
    assert before.headers["etag"] == web.get("/download/tei?profile=verbs").headers["etag"]
    demo_copy.decide(EditSense(next(iter(senses(demo_copy))), gloss="planer haut"))
    after = web.get("/download/tei?profile=verbs")
    assert after.content == demo_copy.export("tei", tmp_path / "own", "verbs").path.read_bytes()
    assert b"planer haut" in after.content
    assert web.get("/download/tsv?release=v1").content.startswith(b"PK")
    assert texts(web.page("/builds/differences", old="v1"), "//ins") == ["planer haut"]
    links = web.page("/download").xpath("//table//a/@href")
    assert [link.rpartition("/")[2] for link in links] == [*FORMATS, "dictionary", "lines"]
    assert 'class="printed"' in web.get("/download/dictionary?profile=verbs").text


def test_lines_outside_the_sample_get_senses_and_a_held_build_is_published(web, demo_copy):
    settings = {"headwords": ["voler"], "headwords_only": True, "headword_sample": 10}
    demo_copy.build(**settings)
    assert None in lines(demo_copy).values()
    [form] = web.page("/concordance/verb/voler", unassigned=1).xpath("//form[@class='notice']")
    assert not web.submit("/assign", **dict(form.form_values())).xpath("//tbody/tr")
    assert None not in lines(demo_copy).values()

    demo_copy.remove_corpus("demo")
    demo_copy.add_corpus(DEMO_CORPUS / "presse.conllu")
    with pytest.raises(Held):
        demo_copy.build(**settings, max_loss=0.5)
    [row] = web.page("/builds").xpath("//tr[@id='build-3']")
    assert "held" in row.text_content() and "It loses" in row.text_content()
    assert web.page(row.xpath(".//a/@href")[0]).xpath("//del")
    assert texts(web.submit("/builds/3/publish"), "//tr[@id='build-3']/th") == ["Build 3 published"]


def test_a_build_that_cannot_start_says_why(empty):
    with visiting(empty) as web:
        web.submit("/builds")
        assert "no corpus to build from" in wait_until(lambda: error_in(web.page("/builds")))
