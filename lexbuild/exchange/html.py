"""A static dictionary: a page for each initial, or a single page if the path ends in .html."""

from functools import partial

from jinja2 import Environment

from lexbuild.exchange import ids
from lexbuild.exchange.destination import Destination
from lexbuild.exchange.edition import Edition
from lexbuild.exchange.html_templates import new_environment, printed_entry
from lexbuild.languages import load_language
from lexbuild.methods.valency.pattern import group_pattern
from lexbuild.model.entry import CrossReference
from lexbuild.model.frame_groups import alternation_texts, group_frames
from lexbuild.model.headword import VERB, Headword, PartOfSpeech
from lexbuild.model.sentence import search_key

_TEMPLATE_OF_LAYOUT = {"evidence": "page.html", "dictionary": "dictionary_page.html"}
_OTHER = "other"


def write(edition: Edition, destination: Destination) -> int:
    letters: dict[str, list[Headword]] = {}
    for headword in edition.headwords:
        letters.setdefault(_initial(headword.lemma), []).append(headword)
    single = destination.path.suffix.lower() in (".html", ".htm")
    environment = _environment(edition, letters, single)
    template = environment.get_template(_TEMPLATE_OF_LAYOUT[edition.selection.layout])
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

    def link_to_sense(reference: CrossReference) -> str | None:
        return link(reference.lemma, VERB, ids.target_id(reference))

    environment = new_environment()
    environment.globals.update(
        edition=edition,
        letters=letters,
        single=single,
        address=address,
        link=link,
        link_to_sense=link_to_sense,
        group_frames=group_frames,
        group_pattern=partial(group_pattern, language=load_language(edition.language)),
        alternation_texts=alternation_texts,
        printed_entry=partial(
            printed_entry,
            language=edition.language,
            own_fields=edition.own_fields,
            link=link_to_sense,
            with_status=not edition.selection.approved_only,
        ),
    )
    return environment
