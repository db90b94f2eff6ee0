"""An editor's day, in a real Chromium."""

import re
from collections import Counter
from pathlib import Path
from shutil import which

import pypdfium2
import pytest
from conftest import wait_until
from curating import column, members, senses
from lxml import etree
from playwright.sync_api import expect, sync_playwright
from serving import PASSWORD, add_accounts, serving

from lexbuild.curation.changes import AddSense, EditEntry, EditSense
from lexbuild.store.decisions import lock_decisions

CHROMIUM = next(filter(None, map(which, ("chromium", "chromium-browser", "google-chrome"))), None)
PATIENCE = 240_000
POINTS_IN_A_MILLIMETRE = 72 / 25.4

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH: apt install chromium"),
]
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def new_page(browser):
    """Each has cookies of its own. A script's error, or a blocked resource, fails the test."""
    contexts, faults = [], []

    def open_page(**options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


def signed_in(page, address, name):
    page.goto(f"{address}/verb/voler")
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("voler verb")
    return page


def press(page, name):
    page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()


def test_edits_outlive_a_rebuild_and_reach_the_download(demo_copy, new_page):
    lexicon, page = demo_copy, new_page()
    lexicon.build(headwords=["voler", "porter"], headwords_only=True)
    first, second, *_ = senses(lexicon)
    moved = members(lexicon, first)[:2]
    toast, gloss = page.locator(".toast"), "Prendre le bien d'autrui"
    with serving(lexicon) as address:
        page.goto(address)
        page.get_by_role("combobox", name="Search").press_sequentially("volé")
        expect(page.get_by_role("option", selected=True)).to_contain_text(
            re.compile("voler.*volé", re.S)
        )
        page.keyboard.press("Enter")
        expect(page.locator("#map circle")).to_have_count(lexicon.entries("voler")[0].frequency)

        page.locator(f"#sense-{first}").get_by_role("link", name="concordance").click()
        for line in moved:
            page.locator(f"[value='{line}']").check()
        page.get_by_role("button", name="Move to sense 2").click()
        expect(toast).to_contain_text(f"Moved 2 lines to sense № {second}")
        expect(page.locator(f"[value='{moved[0]}']")).to_have_count(0)
        page.get_by_role("link", name="voler", exact=True).click()

        kept = page.locator(f"#sense-{second}")
        kept.get_by_role("link", name="Edit", exact=True).click()
        page.get_by_role("textbox", name="Gloss", exact=True).fill(gloss)
        press(page, "Save")
        expect(kept).to_contain_text(gloss)

        expect(page.locator("#printed")).to_contain_text(gloss)
        kept.get_by_role("link", name="Merge").click()
        page.locator(f"[name=other][value='{first}']").check()
        press(page, "Merge")
        expect(page.locator(f"#sense-{first}")).to_have_count(0)
        toast.get_by_role("button", name="Undo").click()
        expect(page.locator(f"#sense-{first}")).to_be_visible()

        page.get_by_role("link", name="Builds").click()
        page.get_by_role("button", name="Rebuild", exact=True).click()
        expect(page.locator("#build-3 .tag")).to_have_text(re.compile("published|failed|held"))
        expect(page.locator("#build-3")).to_contain_text(re.compile("published.*2 headwords", re.S))

        # A bookmark, which lacks the key.
        page.goto(f"{address.partition('/~')[0]}/verb/voler")
        expect(kept).to_contain_text(gloss)
        assert set(moved) <= set(members(lexicon, second))

        page.get_by_role("link", name="Download").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="LMF", exact=True).click()
        assert download.value.suggested_filename == "lexicon.lmf.xml"
        file = etree.parse(Path(download.value.path()))
        assert gloss in [*file.xpath("//@*"), *file.xpath("//text()")]


def test_the_later_of_two_editors_keeps_what_they_typed_and_a_reader_is_refused(
    demo_copy, new_page
):
    add_accounts(demo_copy, Ana="editor", Ben="editor", Rita="reader")
    first = next(iter(senses(demo_copy)))
    with serving(demo_copy, with_accounts=True) as address:
        ana, ben, rita = (signed_in(new_page(), address, name) for name in ("Ana", "Ben", "Rita"))
        for page, gloss in ((ana, "selon Ana"), (ben, "selon Ben")):
            page.locator(f"#sense-{first}").get_by_role("link", name="Edit", exact=True).click()
            page.get_by_role("textbox", name="Gloss", exact=True).fill(gloss)
        ana.get_by_label("Domains").fill("droit")
        press(ana, "Save")
        expect(ana.locator(f"#sense-{first}")).to_contain_text("selon Ana")
        press(ben, "Save")
        expect(ben.get_by_role("alert")).to_contain_text(re.compile("Ana changed.*selon Ana", re.S))
        expect(ben.get_by_role("textbox", name="Gloss", exact=True)).to_have_value("selon Ben")
        assert senses(demo_copy)[first].gloss == "selon Ana"
        press(ben, "Save")
        expect(ben.locator(f"#sense-{first} .gloss")).to_have_text("droit selon Ben")

        expect(rita.get_by_role("link", name="Edit")).to_have_count(0)
        status = rita.evaluate(
            """async (fields) => (await fetch(
                document.documentElement.dataset.root + "/decide/sense",
                {method: "POST", body: new URLSearchParams(fields)})).status""",
            {"lemma": "voler", "sense": first, "gloss": "selon Rita"},
        )
        assert status == 403
        assert column(demo_copy, "SELECT author FROM history ORDER BY decision_id") == [
            "Ana",
            "Ben",
        ]

        ana.locator(f"#sense-{first}").get_by_role("link", name="Edit", exact=True).click()
        ana.get_by_role("textbox", name="Gloss", exact=True).fill("après la déconnexion")
        ana.context.clear_cookies()
        press(ana, "Save")
        expect(ana.get_by_role("alert")).to_contain_text("Sign in")
        expect(ana.get_by_role("textbox", name="Gloss", exact=True)).to_have_value(
            "après la déconnexion"
        )
        with ana.context.expect_page() as opened:
            ana.get_by_role("link", name="Sign in, in another tab").click()
        other_tab = opened.value
        other_tab.wait_for_load_state()
        signed_in(other_tab, address, "Ana").wait_for_load_state()
        press(ana, "Save")
        expect(ana.locator(f"#sense-{first}")).to_contain_text("après la déconnexion")

        rita.get_by_role("button", name="Sign out").click()
        expect(rita.get_by_role("heading", level=1)).to_have_text("Sign in")
        rita.go_back()
        assert "/verb/voler" in rita.url
        expect(rita.get_by_role("heading", level=1)).to_have_text("Sign in")


def test_editing_from_the_keyboard(demo_copy, new_page):
    page, (first, second, *_) = new_page(), senses(demo_copy)
    toast, keys = page.locator(".toast"), page.keyboard
    with serving(demo_copy) as address:
        page.goto(f"{address}/verb/voler")
        keys.type("jja")
        expect(toast).to_contain_text(f"Sense № {second}: status “approved”")
        keys.type("ks")
        expect(page.get_by_role("group", name="Preview")).to_contain_text("The new sense")
        assert len(column(demo_copy, "SELECT 1 FROM history")) == 1
        keys.press("Control+Enter")
        expect(toast).to_contain_text(f"off sense № {first}")
        keys.press("u")
        expect(toast).to_contain_text("Undid decision 2")
        keys.press("c")
        page.wait_for_url(re.compile(f"concordance.*sense={first}"))
        keys.type("jxjx")
        expect(page.locator("#selected")).to_have_text("2 lines selected")
        keys.press("2")
        expect(toast).to_contain_text(f"Moved 2 lines to sense № {second}")
        keys.press("o")
        sentence, _, line = page.locator("td.whole").text_content().rpartition(" ")
        query = """SELECT left_context || keyword || right_context FROM concordance
                   WHERE occurrence_id = %s"""
        assert column(demo_copy, query, line) == [sentence]
        keys.press("n")
        expect(page.get_by_role("dialog", name="Nearest contexts")).to_be_visible()


def test_nothing_typed_is_lost_and_nobody_conflicts_with_themselves(demo_copy, new_page):
    page, (first, second, *_) = new_page(), senses(demo_copy)
    toast, keys = page.locator(".toast"), page.keyboard

    def type_while_saving(typed):
        with demo_copy.database.engine.begin() as connection:
            lock_decisions(connection)
            keys.type(typed)

    with serving(demo_copy) as address:
        page.goto(f"{address}/concordance/verb/voler?sense={first}")
        before = len(members(demo_copy, second))
        type_while_saving("j222")
        wait_until(lambda: len(members(demo_copy, second)) == before + 3)

        page.goto(f"{address}/verb/voler?review={first}&priority=1")
        page.locator(f"#sense-{first}").get_by_role("link", name="Edit", exact=True).click()
        page.get_by_role("textbox", name="Gloss", exact=True).fill("pas encore enregistré")
        for _ in range(3):
            keys.press("Escape")  # With no listener, the question is answered with No.
        expect(page.get_by_role("textbox", name="Gloss", exact=True)).to_be_visible()
        page.once("dialog", lambda question: question.accept())
        keys.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)

        page.locator(f"#sense-{first}").focus()
        type_while_saving("aR")
        expect(toast).to_contain_text(f"Sense № {first}: status “rejected”")
        page.wait_for_url(re.compile("done="))
        page.go_back()
        expect(page.locator(f"#sense-{first}")).to_contain_text("rejected")
        page.get_by_role("button", name="Approve and go on").dblclick()
        expect(toast).to_contain_text(f"Sense № {first}: status “approved”")
        assert len(column(demo_copy, "SELECT 1 FROM history")) == 6

        # A form that was opened as a page of its own.
        page.goto(f"{address}/decide/entry?lemma=voler&back=/verb/voler")
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_role("alert")).to_have_text("Nothing was changed.")
        page.get_by_label("Note").fill("à revoir")
        page.get_by_role("button", name="Save").click()
        expect(page.locator(".heading .note")).to_have_text("à revoir")


def test_markup_stays_text_and_pages_fit_a_phone(demo_copy, new_page):
    markup = "<img src=x onerror=alert(1)>\"'</textarea>"
    first = next(iter(senses(demo_copy)))
    with demo_copy.database.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE lexbuild.document SET name = %s", (markup,))
        connection.exec_driver_sql("UPDATE lexbuild.sentence SET text = text || %s", (markup,))
    demo_copy.decide(
        EditSense(first, markup, f"{markup} ({markup})", markup, domains=[markup]),
        EditEntry("voler", note=markup, assignee=markup),
        AddSense(markup, markup),
        author=markup,
        reason=markup,
    )
    page = new_page(viewport={"width": 375, "height": 700})
    paths = [
        "",
        "verb/voler",
        "concordance/verb/voler",
        "noun/livre",
        "browse",
        "review",
        "history",
    ]
    with serving(demo_copy) as address:
        for path in (*paths, f"decide/sense?lemma=voler&sense={first}"):
            page.goto(f"{address}/{path}")
            expect(page.locator("[aria-busy=true]")).to_have_count(0)
            expect(page.locator("main")).to_contain_text(markup[:20])
            assert page.locator("img").count() == 0, path
            assert page.evaluate("document.documentElement.scrollWidth") <= 375, path


def test_filters_search_and_columns_hold_for_a_reader(demo_copy, new_page):
    demo_copy.release("v1")
    page = new_page(viewport={"width": 700, "height": 700})
    with serving(demo_copy) as address:
        for path, name, value, first in [
            ("download", "release", "v1", ""),
            ("browse", "slot", "obj", ""),
            ("concordance/verb/voler", "order", "left", "sample"),
        ]:
            page.goto(f"{address}/{path}")
            page.select_option(f"select[name={name}]", value)
            page.wait_for_url(re.compile(f"{name}={value}"))
            page.go_back()
            expect(page.locator(f"select[name={name}]")).to_have_value(first)

        for width in (900, 700, 360):
            page.set_viewport_size({"width": width, "height": 700})
            for cell in ("#all-lines", "td.keyword", "td.parse", "td.source", "td.tools a"):
                box = page.locator(cell).first.bounding_box()
                assert box and box["width"] > 0 and box["x"] + box["width"] <= width, (cell, width)

        page.get_by_role("combobox", name="Search").fill("adoptxr")
        expect(page.get_by_role("option", name="adopter")).to_be_visible()
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", level=1)).to_have_text("adoptxr search")


def test_a_printed_dictionary_has_running_heads_and_loses_no_word(demo, new_page, tmp_path):
    filters = {"pos": "verb", "min_frequency": 4, "layout": "dictionary"}
    page = new_page()
    page.goto(demo.export("html", tmp_path / "all.html", **filters).path.as_uri())
    headwords = page.locator("article").evaluate_all("all => all.map(one => one.dataset.headword)")
    letters_on_screen = re.sub(r"\W", "", page.locator("main").inner_text()).casefold()

    sheets = pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True))
    assert len(sheets) > 1
    printed = sheets[0].get_textpage().get_text_range()
    places = []
    for number in range(2, len(sheets) + 1):
        sheet = sheets[number - 1].get_textpage()
        foot_of_head = sheets[number - 1].get_height() - 21 * POINTS_IN_A_MILLIMETRE
        first, folio, last = sheet.get_text_bounded(bottom=foot_of_head).split()
        assert int(folio) == number
        places += [headwords.index(first), headwords.index(last)]
        printed += sheet.get_text_bounded(top=foot_of_head)
    assert places == sorted(places) and places[-1] == len(headwords) - 1
    assert not Counter(letters_on_screen) - Counter(printed.casefold())
