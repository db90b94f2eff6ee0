"""The page of builds says what really happened, and keeps what was typed."""

import signal

import pytest
from curating import CORPORA, column, lexicon
from serving import error_in, texts, visiting

from lexbuild.web import rebuilding

__all__ = ["lexicon"]


@pytest.fixture
def web(lexicon):
    with visiting(lexicon) as visitor:
        yield visitor


@pytest.fixture
def started(monkeypatch):
    """The real commands that the workbench starts."""
    commands = []

    class Watched(rebuilding.BackgroundCommand):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            commands.append(self)

    monkeypatch.setattr(rebuilding, "BackgroundCommand", Watched)
    return commands


def earlier_build(lexicon):
    return column(lexicon, "SELECT build_id FROM build WHERE kept AND status = 'superseded'")[0]


def test_a_refused_release_comes_back_in_its_form(web, lexicon):
    page = web.submit("/releases", 400, name="version 1", note="<pour l'éditeur>")
    [form] = page.xpath("//form[@id='release']")
    assert "letters, digits and the signs" in error_in(form.getparent())
    assert dict(form.form_values()) == {"name": "version 1", "note": "<pour l'éditeur>"}
    web.submit("/releases", name="v1", note="<pour l'éditeur>")
    assert column(lexicon, "SELECT note FROM release") == ["<pour l'éditeur>"]
    assert "already" in error_in(web.submit("/releases", 400, name="v1"))


def test_publishing_during_a_build_says_that_one_is_running(web, lexicon):
    with lexicon.database.writer():
        page = web.submit(f"/builds/{earlier_build(lexicon)}/publish", 409)
    assert "is building this lexicon" in error_in(page) and "did not answer" not in error_in(page)
    assert texts(page, "//h1") == ["Builds"]


def test_a_killed_build_says_so_until_that_is_dismissed_or_another_is_published(
    web, lexicon, started
):
    def kill_a_build():
        web.submit("/builds")
        assert "running already" in error_in(web.submit("/builds", 409))
        started[-1].log.write_text("Encoding: 40%\n")
        started[-1]._process.send_signal(signal.SIGKILL)
        started[-1].wait()
        message = error_in(web.page("/builds"))
        assert "It was killed" in message and "40%" not in message

    kill_a_build()
    assert not error_in(web.submit("/builds/dismiss"))
    kill_a_build()
    lexicon.publish(earlier_build(lexicon))
    assert not error_in(web.page("/builds"))


def test_a_rebuild_that_is_held_says_so_and_offers_to_publish_it(web, lexicon, started):
    for name in CORPORA[1:]:
        lexicon.remove_corpus(name)
    web.submit("/builds")
    started[0].wait()
    [notice] = web.page("/builds").xpath("//*[@id='setback']")
    assert "held back. It loses" in notice.text_content()
    assert web.page(notice.xpath(".//a/@href")[0]).xpath("//del")
    [action] = notice.xpath(".//form[button='Publish anyway']/@action")
    page = web.submit(str(web.base_url.join(action)))
    assert texts(page, "//table[contains(@class, 'builds')]//th")[0].endswith("published")
    assert not page.xpath("//*[@id='setback']")


def test_a_failed_build_says_why_without_speaking_of_commands(web, lexicon, started):
    for name in CORPORA:
        lexicon.remove_corpus(name)
    web.submit("/builds")
    started[0].wait()
    assert error_in(web.page("/builds")).endswith("stopped: There is no corpus to build from.")
