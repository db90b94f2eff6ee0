"""Read every count that a page links to lines, and count the lines that the link opens."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from pydantic import TypeAdapter

from lexbuild.lookup.concordance import Concordance
from lexbuild.model.headword import Headword
from lexbuild.model.typed_text import parse_pos
from lexbuild.store.line_filters import LineFilters
from lexbuild.web.typesetting import percent

_FILTERS = TypeAdapter(LineFilters)


class Count(NamedTuple):
    kind: str
    address: str
    shown: str
    """A number of lines, or a share of the lines of all the counts that have the same `whole`."""
    whole: str = ""


def pages_of(lemma, pos):
    return [f"{start}/{pos.lower()}/{quote(lemma, safe='')}" for start in ("", "/spread")]


def sketch_of(lemma, pos):
    return f"/sketch/{pos.lower()}/{quote(lemma, safe='')}"


def counts_on(page):
    """A link to lines that has a figure of an unknown kind fails the test."""
    for link in page.xpath("//a[contains(@href, '/concordance/')]"):
        address, text = link.get("href"), " ".join(link.text_content().split())
        path, query = urlsplit(address).path, dict(parse_qsl(urlsplit(address).query))
        if link.xpath("ancestor::*[contains(@class, 'relations')]"):
            if "supersense" not in query:  # The heading of a group has no figure.
                yield Count(_kind_in_sketch(path, query), address, _number(text))
        elif link.get("title", "").startswith("logDice"):
            yield Count("filler", address, link.findtext("sub") or "1")
        elif "supersense" in query:
            yield Count("type", address, text.split()[-1], address.partition("&supersense=")[0])
        elif "sampled" in query and "frame" in query:
            yield Count("frame of a sense", address, _number(link.get("title")))
        elif "sampled" in query:
            yield Count("sense", address, text, whole=path)
        elif "order" not in query and text != "concordance":
            yield Count(_kind_of_number(path, query), address, _number(text))


def _kind_in_sketch(path, query):
    part = "filler" if "filler" in query else "slot"
    whole = "sense" if "sense" in query else path.split("/")[-2]
    return f"{part} in the sketch of a {whole}"


def _kind_of_number(path, query):
    if "filler" in query:
        return "slot of a noun"
    if "frame" in query:
        return "expression" if "idiom" in query else "frame of a verb"
    return "spread" if "facet" in query else path.split("/")[-2]


def _number(text):
    return re.fullmatch(r"([\d,]+)( lines?| occurrences?| placed)?", text)[1].replace(",", "")


class LineCounter:
    """Counts as the concordance page does, but without the cost of writing the page."""

    def __init__(self, connection):
        self.connection = connection
        self.concordances = {}

    def __call__(self, address):
        parts = urlsplit(address)
        pos, lemma = parts.path.split("/")[-2:]
        headword = Headword(unquote(lemma), parse_pos(pos))
        if headword not in self.concordances:
            self.concordances[headword] = Concordance(self.connection, headword)
        concordance = self.concordances[headword]
        filters = concordance.understand(_FILTERS.validate_python(dict(parse_qsl(parts.query))))
        return concordance.count(filters)


def check_counts(web, paths, count_lines):
    """Gives how many counts of each kind the pages have, and those that their lines belie."""
    counts = {count for path in paths for count in counts_on(web.page(path))}
    lines = {count.address: count_lines(count.address) for count in counts}
    wholes = defaultdict(int)
    for count in counts:
        wholes[count.whole] += lines[count.address]

    wrong = []
    for count in counts:
        found = str(lines[count.address])
        if count.whole:
            found = percent(lines[count.address] / max(wholes[count.whole], 1))
        if count.kind == "sense":
            found += f" of {wholes[count.whole]}"
        if found != count.shown:
            wrong.append((unquote(count.address), count.shown, found))
    return Counter(count.kind for count in counts), wrong
