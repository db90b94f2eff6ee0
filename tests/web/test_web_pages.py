"""Reading the demo lexicon through the pages and the JSON API."""

import json
import re
from dataclasses import asdict

import pytest
from curating import column, copy_of, senses
from serving import error_in, texts, total, visiting

from lexbuild.languages import load_language
from lexbuild.methods.valency.pattern import group_pattern
from lexbuild.model.frame_groups import group_frames
from lexbuild.model.sentence import search_key

FRAMES = "(SELECT lemma, frame FROM verb_frame UNION SELECT lemma, frame FROM sense_frame) framed"


@pytest.fixture(scope="module")
def lexicon(demo, databases, tmp_path_factory):
    """A copy, since a database with open connections cannot be the template of others."""
    return copy_of(demo, databases, tmp_path_factory.mktemp("read"))


@pytest.fixture(scope="module")
def web(lexicon):
    with visiting(lexicon) as visitor:
        yield visitor


def found(web, q):
    return [
        (match["lemma"], match["pos"]) for match in web.get("/api/search", params={"q": q}).json()
    ]


@pytest.mark.parametrize("typed", ["voler", "VOLER", " vólër ", "vole", "volé", "volee"])
def test_search_forgives_case_accents_inflection_and_slips(web, typed):
    assert found(web, typed)[0] == ("voler", "VERB")


def test_search_takes_wildcards_as_letters(web):
    assert found(web, "%") == found(web, "_") == found(web, "") == []


def test_a_search_with_one_exact_match_opens_it(web):
    assert texts(web.page("/search", q="adopté"), "//h1") == ["adopter verb"]
    assert "adopter" in texts(web.page("/search", q="ado"), "//table//a")


def test_the_verb_page_has_every_sense_pattern_and_example(web, lexicon):
    page = web.page("/verb/voler")
    for sense in senses(lexicon).values():
        [shown] = texts(page, f"//section[@id='sense-{sense.id}']")
        assert sense.label in shown and f"{sense.share:.0%} of {sense.sample_size}" in shown
        for group in group_frames(sense.frames):
            pattern = group_pattern("voler", group, load_language("fr"))
            assert re.sub(r"[\[\]]", "", pattern) in shown
        for frame in sense.frames:
            assert f"{frame.frame} {frame.share:.0%}" in shown
            assert all(example.sentence in shown for example in frame.examples)


def test_a_slot_type_opens_lines_with_that_argument_marked(web):
    link = web.page("/verb/voler").xpath("//a[contains(@href, 'slot=obj&supersense')]/@href")[0]
    rows = web.page(link).xpath("//tbody/tr")
    assert rows and all(row.xpath(".//mark[@title='obj']") for row in rows)


def test_the_concordance_has_the_lines_of_the_view(web, lexicon):
    query = """SELECT occurrence_id, left_context || keyword || right_context AS text
               FROM concordance WHERE lemma = 'voler' AND pos = 'VERB'"""
    pages = [web.page("/concordance/verb/voler")]
    while following := pages[-1].xpath("//a[@rel='next']/@href"):
        pages.append(web.page(following[0]))
    rows = [row for page in pages for row in page.xpath("//tbody/tr")]
    shown = {
        row.get("id").removeprefix("line-"): "".join(row.xpath("td[@lang]//text()")) for row in rows
    }
    assert shown == {row["occurrence_id"]: row["text"] for row in lexicon.sql(query)}


@pytest.mark.parametrize("order", ["left", "keyword", "right"])
def test_lines_sort_by_the_nearest_word_without_regard_to_accents(web, order):
    cells = texts(web.page("/concordance/verb/voler", order=order), f"//td[@class='{order}']")
    keys = [search_key(cell.split(" ")[-1 if order == "left" else 0]) for cell in cells]
    assert len(set(keys)) > 3 and keys == sorted(keys)


def test_lines_are_filtered_by_their_text(web, lexicon):
    query = """SELECT count(*) FROM concordance WHERE lemma = 'voler'
               AND search_key(left_context || right_context) LIKE '%oiseau%'"""
    page = web.page("/concordance/verb/voler", contains="OISEAU")
    assert total(page) == column(lexicon, query)[0] > 0


def test_pages_of_entries_cover_the_lexicon_once_in_dictionary_order(web, lexicon):
    pages = web.get("/api/entries?limit=40").json()["pages"]
    asked = (f"/api/entries?order=alphabet&limit=40&page={n}" for n in range(1, pages + 2))
    listed = [entry["lemma"] for page in asked for entry in web.get(page).json()["entries"]]
    assert pages > 1
    assert listed == column(lexicon, "SELECT lemma FROM entry ORDER BY search_key, lemma")
    assert texts(web.page("/browse", page=9999), "//table//th/a")


@pytest.mark.parametrize(
    ("filters", "query"),
    [
        ({"frame": "obj + subj"}, f"{FRAMES} WHERE frame = 'subj+obj'"),
        ({"slot": "obl:à"}, f"{FRAMES} WHERE frame LIKE '%obl:à%'"),
        (
            {"slot": "obj", "slot_type": "person"},
            "slot_type WHERE (slot, supersense) = ('obj', 'person') AND share >= 0.25",
        ),
        ({"supersense": "ANI"}, "noun_signature WHERE ani >= 0.5"),
        (
            {"pos": "noun", "min_frequency": 5, "max_frequency": 9, "status": "new", "frame": ""},
            "entry WHERE pos = 'NOUN' AND frequency BETWEEN 5 AND 9",
        ),
    ],
)
def test_browsing_filters(web, lexicon, filters, query):
    [expected] = column(lexicon, f"SELECT count(DISTINCT lemma) FROM {query}")
    assert total(web.page("/browse", **filters)) == expected > 0


def test_the_map_has_a_dot_for_each_line_in_its_senses_colour(web, lexicon):
    query = """SELECT occurrence_id, rank FROM concordance JOIN verb_sense USING (lemma, sense_id)
               WHERE lemma = 'voler'"""
    dots = web.page("/map/voler").xpath("//svg/a")
    shown = {
        dot.get("href").partition("=")[2].replace("%3A", ":"): dot.get("class") for dot in dots
    }
    assert shown == {row["occurrence_id"]: f"c{row['rank']}" for row in lexicon.sql(query)}
    assert len({dot[0].get("cx") for dot in dots}) > len(dots) / 2


def test_the_noun_page_has_its_signature_and_the_similar_nouns_of_the_command(web, lexicon):
    [noun] = (entry for entry in lexicon.entries("livre") if entry.pos == "NOUN")
    scores = texts(web.page("/noun/livre"), "//section[@class='signature']/table[1]//td[2]")
    assert scores == [f"{score:.2f}" for score in noun.signature.values()]
    similar = texts(web.page("/similar-nouns/livre"), "//p[@class='run-on']/a")
    assert similar == [near.lemma for near in lexicon.nouns.nearest("livre", 16)]


def test_a_sentence_gets_its_senses_frames_and_supersenses(web, lexicon):
    text = "Un <voleur> a volé ma montre."
    page = web.submit("/try", text=text)
    [labels] = (found for found in lexicon.tag(text)[0].labels.values() if "Sense" in found)
    [row] = page.xpath(f"//tr[.//a[contains(@href, '#sense-{labels['Sense']}')]]")
    assert texts(row, ".//code") == [labels["Frame"]]
    assert "".join(page.xpath("//p[@class='interlinear']//text()[not(parent::rt)]")) == text
    assert texts(page, "//tr[contains(., 'montre')]//*[@class='type']")
    assert len(web.page(row.xpath(".//a[@data-dialog]/@href")[0]).xpath("//tbody/tr")) > 5


def test_the_api_gives_what_the_python_api_does(web, lexicon):
    entries = json.loads(json.dumps(list(map(asdict, lexicon.entries("voler")))))
    assert web.get("/api/entries/voler").json() == entries
    [line] = column(lexicon, "SELECT min(occurrence_id) FROM concordance WHERE lemma = 'voler'")
    near = web.get("/api/neighbours", params={"q": line, "limit": 3}).json()
    assert [n["occurrence_id"] for n in near] == [n.occurrence_id for n in lexicon.similar(line, 3)]
    assert "voler" in web.get("/api/entries/volerr").json()["error"]
    assert "'frames'" in web.get("/api/entries?frames=subj").json()["error"]
    assert len(web.get("/api/openapi.json").json()["paths"]) == 6


def test_every_kind_of_link_leads_somewhere(web):
    seen, waiting = set(), [web.base_url.path]
    while waiting:
        for link in web.page(waiting.pop()).xpath("//a/@href[starts-with(., '/~')]"):
            path, _, query = link.partition("#")[0].partition("?")
            section = path.split("/")[2:4] if "/decide/" in path else path.split("/")[2:3]
            kind = (*section, path.count("/"), *sorted(set(re.findall(r"(\w+)=", query)))[:2])
            if kind not in seen and not re.search("/download/|/api/", path):
                seen.add(kind)
                waiting.append(link)
    assert {"verb", "noun", "concordance", "decide", "similar", "sql"} <= {k[0] for k in seen}


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/nowhere", 404, "no page"),
        ("/map/zzz", 404, "no verb 'zzz'"),
        ("/concordance/adverb/voler", 400, "pos"),
        ("/concordance/verb/voler?sense=x", 400, "sense"),
        ("/concordance/verb/voler?order=1;drop", 400, "order"),
        ("/browse?page=0", 400, "page"),
        ("/browse?frame=nonsense", 400, "not a frame"),
        ("/browse?slot_type=persn", 400, "not 'persn'"),
        ("/browse?supersense=persn", 400, "not 'persn'"),
        ("/browse?slot=object", 400, "not a slot"),
        ("/browse?pos=adverb", 400, "part of speech"),
        ("/browse?pos=verb&pos=noun", 400, "only one value"),
        ("/history?pos=adverb", 400, "part of speech"),
        ("/concordance/verb/voler?supersense=persn", 400, "not 'persn'"),
        ("/concordance/verb/voler?frame=nonsense", 400, "not a frame"),
        ("/concordance/verb/voler?slot=objet", 400, "not a slot"),
        ("/concordance/verb/voler?where=obj=", 400, "not a condition"),
        ("/concordance/verb/voler?voice=passif", 400, "A voice must be one of"),
        ("/concordance/verb/voler?value=demo", 400, "facet"),
        ("/download?release=v9", 400, "no release"),
        ("/search?q=" + "a" * 201, 400, "200 characters"),
        ("/search?q=a%00b", 400, "NUL"),
        ("/verb/a%00b", 400, "NUL"),
        ("/similar?q=no+brackets", 400, "brackets"),
        ("/review?status=nonsense", 400, "status"),
        ("/review/next?priority=nan", 400, "priority"),
        ("/builds/differences?old=99", 400, "no kept build"),
        ("/sql?recipe=nonsense", 400, "no recipe"),
        ("/download/pdf", 400, "format"),
        ("/download/lmf?release=v9", 400, "no release"),
        ("/download/lmf?profile=lexbuild.toml", 400, "profile must be one of"),
        ("/decide/nonsense", 404, "no page"),
        ("/decide/sense?lemma=voler&sense=0", 404, "does not have this sense"),
        ("/decide/move?lemma=livre&pos=noun", 400, "not for a noun"),
    ],
)
def test_a_bad_address_is_told_why(web, path, status, cause):
    message = error_in(web.page(path, status))
    assert cause in message
    assert "lexbuild " not in message and " --" not in message


def test_absurd_values_find_nothing(web):
    assert total(web.page("/concordance/verb/voler", sense=10**30, filler="'%s")) == 0
    assert total(web.page("/browse?starts=%FF%25&min_frequency=" + "9" * 30)) == 0
    assert texts(web.page("/verb/%3Cb%3E%2F..", 404), "//h1") == ["<b>/.."]


def test_an_empty_home_says_what_to_do(empty):
    with visiting(empty) as web:
        assert "lexbuild corpus add" in texts(web.page("/"), "//main")[0]
        assert "No lexicon has been built" in error_in(web.page("/verb/voler", 400))
