"""A static dictionary: a page for each initial, or a single page if the path ends in .html."""

from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from lexbuild.exchange import facts, ids
from lexbuild.exchange.destination import Destination
from lexbuild.exchange.edition import Edition
from lexbuild.exchange.markup import legible
from lexbuild.exchange.sense_fields import further_values
from lexbuild.model.headword import Headword, PartOfSpeech
from lexbuild.model.noun_senses import noun_senses
from lexbuild.model.sense_texts import field_text, translations_text
from lexbuild.model.sentence import search_key
from lexbuild.own_fields import titled_values
from lexbuild.store.schema import resource

_OTHER = "other"


def write(edition: Edition, destination: Destination) -> int:
    letters: dict[str, list[Headword]] = {}
    for headword in edition.headwords:
        letters.setdefault(_initial(headword.lemma), []).append(headword)
    single = destination.path.suffix.lower() in (".html", ".htm")
    template = _environment(edition, letters, single).get_template("page.html")
    if single:
        with destination.text_file() as stream:
            stream.writelines(template.generate(front=True, shown=list(letters)))
            stream.write("\n")
    else:
        with destination.folder("html") as folder:
            template.stream(front=True, shown=[]).dump(str(folder / "index.html"), "utf-8")
            for letter in letters:
                page = template.stream(front=False, shown=[letter])
                page.dump(str(folder / _page(letter)), "utf-8")
    return len(edition.headwords)


def _initial(lemma: str) -> str:
    first = search_key(lemma)[:1]
    return first if first.isalpha() else _OTHER


def _page(letter: str) -> str:
    return f"{ids.escape(letter)}.html"


def _environment(edition: Edition, letters: dict[str, list[Headword]], single: bool) -> Environment:
    present = set(edition.headwords)

    def address(letter: str, anchor: str) -> str:
        page = "" if single else _page(letter)
        return f"{page}#{anchor}"

    def link(lemma: str, pos: str, anchor: str | None = None) -> str | None:
        """To an entry, or to one of its senses. None if the export lacks that entry."""
        headword = Headword(lemma, PartOfSpeech(pos))
        if headword not in present:
            return None
        return address(_initial(lemma), anchor or ids.entry_id(headword))

    environment = Environment(
        loader=FileSystemLoader(resource("exports") / "html"),
        autoescape=True,
        finalize=_without_controls,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = "{:.0%}".format
    environment.filters["thousands"] = "{:,}".format
    environment.filters.update(
        field_text=field_text, translations_text=translations_text, titled_values=titled_values
    )
    environment.globals.update(
        edition=edition,
        letters=letters,
        single=single,
        address=address,
        link=link,
        ids=ids,
        facts=facts,
        noun_senses=noun_senses,
        further_values=further_values,
    )
    return environment


def _without_controls(value: Any) -> Any:
    return legible(value) if isinstance(value, str) and not isinstance(value, Markup) else value
