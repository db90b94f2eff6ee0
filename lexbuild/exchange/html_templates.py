"""The templates of exports/html, which the workbench's preview uses too."""

from collections.abc import Callable
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from lexbuild.exchange import facts, ids, printing
from lexbuild.exchange.markup import legible
from lexbuild.exchange.sense_fields import further_values
from lexbuild.languages import load_language
from lexbuild.model.entry import CrossReference, Entry
from lexbuild.model.noun_senses import noun_senses
from lexbuild.model.sense_texts import field_text, translations_text
from lexbuild.own_fields import OwnField, titled_values
from lexbuild.store.schema import resource

TEMPLATES = resource("exports") / "html"


def new_environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        finalize=_without_controls,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        percent="{:.0%}".format,
        thousands="{:,}".format,
        tied=printing.with_tied_signs,
        field_text=field_text,
        translations_text=translations_text,
        titled_values=titled_values,
    )
    environment.globals.update(
        ids=ids,
        facts=facts,
        printing=printing,
        noun_senses=noun_senses,
        further_values=further_values,
    )
    return environment


def printed_entry(
    entry: Entry,
    *,
    language: str,
    own_fields: dict[str, OwnField],
    link: Callable[[CrossReference], str | None],
    with_status: bool = True,
    with_ids: bool = True,
) -> Markup:
    """An entry in the dictionary layout. `link` gives the address of a reference's target."""
    article = _entry_template().render(
        entry=entry,
        language=load_language(language),
        own_fields=own_fields,
        link=link,
        with_status=with_status,
        with_ids=with_ids,
    )
    return Markup(article)


@cache
def _entry_template() -> Template:
    return new_environment().get_template("dictionary_entry.html")


def _without_controls(value: Any) -> Any:
    return legible(value) if isinstance(value, str) and not isinstance(value, Markup) else value
