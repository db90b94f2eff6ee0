"""Let a form act on all the lines that a concordance found, and not only on those of one page.

Such a form has the field `found`, with the number of lines that the editor saw, and the field
`filters`, with the concordance's query string.
"""

from dataclasses import asdict
from urllib.parse import parse_qsl, urlencode

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import Connection

from lexbuild.errors import LexbuildError
from lexbuild.lookup.concordance import Concordance
from lexbuild.store.line_filters import LineFilters
from lexbuild.web.sent_form import SentForm

MOST_LINES = 10_000
"""Every later decision on the verb reads these lines again, and would be slow with more."""
_FILTERS = TypeAdapter(LineFilters)


def as_query_string(filters: LineFilters) -> str:
    return urlencode({name: value for name, value in asdict(filters).items() if value})


def with_lines_found(connection: Connection, sent: SentForm) -> SentForm:
    """The form as if the editor had ticked each of those lines."""
    if "found" not in sent:
        return sent
    try:
        typed = _FILTERS.validate_python(dict(parse_qsl(sent.text("filters"))))
    except ValidationError:
        raise LexbuildError("These are not the filters of a concordance.") from None
    concordance = Concordance(connection, sent.headword)
    filters = concordance.understand(typed)
    total = concordance.count(filters)
    if total != sent.number("found"):
        raise LexbuildError(
            f"These filters now find {total:,} lines, not {sent.number('found'):,}. Nothing was "
            "recorded. Open the concordance again."
        )
    if total > MOST_LINES:
        raise LexbuildError(
            f"One decision can take {MOST_LINES:,} lines at most, and these filters find "
            f"{total:,}. Add a condition."
        )
    fields = [(name, value) for name, value in sent.multi_items() if name != "line"]
    lines = [("line", one.id) for one in concordance.occurrences(filters, limit=MOST_LINES)]
    return SentForm(fields + lines)
