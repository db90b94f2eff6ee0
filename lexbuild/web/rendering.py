"""Fill templates, and write the addresses that pages link to."""

import re
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse

from lexbuild.exchange.html_templates import TEMPLATES
from lexbuild.model.entry import ENTRY_STATUSES, SENSE_STATUSES
from lexbuild.model.noun_senses import noun_senses
from lexbuild.model.sense_texts import field_text, label_lists, remarks, translations_text
from lexbuild.model.subentries import subentries
from lexbuild.model.supersenses import GROUP_MEANINGS
from lexbuild.own_fields import titled_values
from lexbuild.web import typesetting
from lexbuild.web.history import tell, tell_step, tell_undoing

STATIC = Path(__file__).with_name("static")


def _static_version() -> str:
    """Static files are cached for good, under an address that changes with them."""
    files = [*sorted(STATIC.iterdir()), TEMPLATES / "dictionary_entry.css"]
    contents = b"".join(file.read_bytes() for file in files)
    return sha256(contents).hexdigest()[:8]


templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters.update(typesetting.FILTERS, label_lists=label_lists, remarks=remarks)
templates.filters.update(tell=tell, tell_step=tell_step, tell_undoing=tell_undoing)
templates.filters.update(subentries=subentries)
templates.filters.update(field_text=field_text, translations_text=translations_text)
templates.filters.update(noun_senses=noun_senses, titled_values=titled_values)
templates.globals.update(
    entry_statuses=ENTRY_STATUSES,
    group_meanings=GROUP_MEANINGS,
    sense_statuses=SENSE_STATUSES,
    static_version=_static_version(),
)


def address(root: str, path: str, lemma: str = "", /, **query: Any) -> str:
    """The address of a page, or of a lemma under it. Empty parameters are left out."""
    written = root + path
    if lemma:
        written += "/" + quote(lemma, safe="")
    given = {name: 1 if value is True else value for name, value in query.items() if value}
    if given:
        written += "?" + urlencode(given, doseq=True)
    return written


def here(request: Request, /, **changes: Any) -> str:
    """This page's own address, with some parameters changed.

    It lacks the secret prefix, and the parameter `done`, whose message is for one visit only.
    """
    query = {**request.query_params, "done": None, **changes}
    return address("", quote(request.state.path or "/"), **query)


def render(request: Request, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    """Fill a template with these values, and with those that every page has.

    With the header X-Part, our script asks for the content alone, to put it into another page.
    """
    root = request.scope["root_path"]
    user = request.state.user
    page = templates.get_template(template).render(
        {
            "layout": "part.html" if "x-part" in request.headers else "base.html",
            "root": root,
            "url": partial(address, root),
            "here": partial(here, request),
            "query": request.query_params,
            "section": request.state.path.strip("/").partition("/")[0],
            "user": user,
            "can_edit": bool(user and user.is_at_least("editor")),
            "has_accounts": request.app.state.site.access.key is None,
            "done": getattr(request.state, "done", None),
            "language": getattr(request.state, "language", ""),
        }
        | values
    )
    return HTMLResponse(page, status, {"Vary": "X-Part"})


def local_path(given: str) -> str:
    """An address that a form came with may only lead to one of our own pages."""
    return given if re.fullmatch(r"/(?![/\\])[!-~]*", given) else "/"


def redirect(request: Request, path: str) -> RedirectResponse:
    return RedirectResponse(request.scope["root_path"] + local_path(path), 303)
