"""A real workbench on a free port, and ways to read its pages."""

import socket
from contextlib import closing, contextmanager
from threading import Thread

import httpx
import uvicorn
from conftest import wait_until
from lxml import html

from lexbuild.web import accounts
from lexbuild.web.access import Access
from lexbuild.web.app import create_app
from lexbuild.web.site import Site

PASSWORD = "correct horse battery"


class Visitor(httpx.Client):
    def __init__(self, address, **options):
        super().__init__(base_url=address, timeout=240, trust_env=False, **options)

    def page(self, path, status=200, /, **query):
        """`path` may be a link of another page."""
        address = self.base_url.join(path) if path.startswith("/~") else path
        return parsed(self.get(address, params=query or None, follow_redirects=True), status)

    def submit(self, path, status=200, /, **fields):
        return parsed(self.post(path, data=fields, follow_redirects=True), status)

    def sign_in(self, name, password=PASSWORD):
        response = self.post("/sign-in", data={"name": name, "password": password})
        if response.is_redirect:
            self.base_url = self.base_url.join(response.headers["location"])
        return response


def parsed(response, status):
    assert response.status_code == status, (response.url, response.text[-600:])
    return html.fromstring(response.text)


def texts(element, path):
    return [" ".join(found.text_content().split()) for found in element.xpath(path)]


def error_in(page):
    return " ".join(texts(page, "//*[@role='alert']"))


def add_accounts(lexicon, **roles):
    with lexicon.database.engine.begin() as connection:
        for name, role in roles.items():
            accounts.add_account(connection, name, role, PASSWORD)


@contextmanager
def serving(lexicon, with_accounts=False, url=None):
    """Gives the address that `lexbuild serve` would print, less its last slash."""
    access = Access.choose("127.0.0.1", url, with_accounts)
    with closing(Site(lexicon, access)) as site, socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = uvicorn.Server(uvicorn.Config(create_app(site), log_config=None, ws="none"))
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            wait_until(lambda: server.started)
            yield origin + (f"/~{access.key}" if access.key else "")
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def visiting(lexicon):
    with serving(lexicon) as address, Visitor(address) as visitor:
        yield visitor


def total(page):
    """The number of items that a list says it has."""
    return int(texts(page, "//*[@id='total']")[0].split()[0])


def send(web, form_page, status=200, **typed):
    """Send a form as a browser would, with some of its fields changed."""
    [form] = form_page.xpath("//form[contains(@class, 'decision')]")
    fields = {}
    for name, value in form.form_values():
        fields.setdefault(name, []).append(value)
    action = "/decide/" + form.action.rpartition("/")[2]
    return web.submit(action, status, **(fields | typed))
