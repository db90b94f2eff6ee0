"""Assemble the workbench."""

from importlib.metadata import version

from fastapi import Depends, FastAPI
from starlette.staticfiles import StaticFiles

from lexbuild.exchange.html_templates import TEMPLATES
from lexbuild.web.failures import EXPECTED, failure
from lexbuild.web.gate import Gate
from lexbuild.web.pages import (
    api,
    asking,
    builds,
    concordance,
    curation,
    dictionaries,
    downloads,
    entries,
    finding,
    history,
    printed,
    review,
    sentences,
    signing_in,
    sketches,
    sql,
    teaching,
)
from lexbuild.web.parameters import check_page_parameters
from lexbuild.web.rendering import STATIC
from lexbuild.web.site import Site

_PAGES = (
    finding,
    entries,
    printed,
    concordance,
    asking,
    sketches,
    curation,
    teaching,
    history,
    review,
    dictionaries,
    sentences,
    sql,
    builds,
    downloads,
    signing_in,
)


def create_app(site: Site) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from another site.
    app = FastAPI(
        title="lexbuild",
        version=version("lexbuild"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
    )
    app.state.site = site
    app.add_middleware(Gate, site)
    for kind in EXPECTED:
        app.add_exception_handler(kind, failure)
    app.include_router(api.router)
    for module in _PAGES:
        app.include_router(
            module.router, dependencies=[Depends(check_page_parameters)], include_in_schema=False
        )
    app.mount("/static/exports", StaticFiles(directory=TEMPLATES))
    app.mount("/static", StaticFiles(directory=STATIC))
    return app
