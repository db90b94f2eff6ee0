"""Compare the published lexicon with an outside dictionary."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from sqlalchemy import Connection

from lexbuild.model.dictionaries import GAP_KINDS, Gap
from lexbuild.model.outside_frames import allows
from lexbuild.model.typed_text import parse_choice
from lexbuild.store import dictionary_gaps as gaps
from lexbuild.store.builds import find_published, require_published
from lexbuild.store.dictionaries import require_dictionary
from lexbuild.store.sense_links import unfitted_dictionaries

GAP_COLUMNS = (
    "kind",
    "lemma",
    "description",
    "occurrences",
    "sense_id",
    "outside_id",
    "score",
    "nearest_gloss",
    "examples",
)


def find_gaps(connection: Connection, name: str, kind: str | None = None) -> list[Gap]:
    """Kind after kind, each with the best evidence first."""
    require_dictionary(connection, name)
    require_published(connection)
    kinds = GAP_KINDS if kind is None else [parse_choice(kind, GAP_KINDS, "The kind")]
    return [gap for one in kinds for gap in _FINDERS[one](connection, name)]


def why_unlinked(connection: Connection, name: str) -> str | None:
    """None if the senses have been compared with the dictionary's glosses and examples."""
    from lexbuild.methods.encoding.tuned import is_tuned  # It loads NumPy.

    build = find_published(connection)
    if build is None:
        return "The first build will link the senses to it."
    if not is_tuned(build.encoder):
        return (
            "This lexicon was not built with the default encoder, which alone can match a use with "
            "a definition. Only verbs and frames are compared, and senses are linked by their "
            "frames or by hand."
        )
    if name in unfitted_dictionaries(connection, build.id):
        return (
            f"No sense is linked to {name}. Either it has none of the lexicon's verbs, or the "
            "lexicon must be built again."
        )
    return None


def gap_rows(found: Iterable[Gap]) -> Iterator[list[Any]]:
    """For a table with `GAP_COLUMNS`."""
    for gap in found:
        cells = vars(gap) | {"examples": " | ".join(gap.examples)}
        yield [cells[column] for column in GAP_COLUMNS]


def _missing_frames(connection: Connection, name: str) -> list[Gap]:
    """Only of the verbs for which the dictionary gives frames."""
    listed = defaultdict(list)
    for frame in gaps.listed_frames(connection, name):
        listed[frame.lemma].append(frame.frame)
    return [
        Gap("missing frame", seen.lemma, seen.frame, seen.frequency, examples=seen.examples)
        for seen in gaps.corpus_frames(connection, list(listed))
        if seen.accepted and not any(allows(frame, seen.frame) for frame in listed[seen.lemma])
    ]


def _unattested_frames(connection: Connection, name: str) -> list[Gap]:
    """A frame that was seen at all is attested, even if it was too rare to be accepted."""
    listed = gaps.listed_frames(connection, name)
    seen = defaultdict(list)
    for frame in gaps.corpus_frames(connection, list({frame.lemma for frame in listed})):
        seen[frame.lemma].append(frame.frame)
    return [
        Gap(
            kind="unattested frame",
            lemma=one.lemma,
            description=one.frame,
            occurrences=one.verb_frequency,
            outside_id=one.outside_id,
            examples=one.examples,
        )
        for one in listed
        if not any(allows(one.frame, frame) for frame in seen[one.lemma])
    ]


_FINDERS: dict[str, Callable[[Connection, str], list[Gap]]] = {
    "missing sense": gaps.missing_senses,
    "missing frame": _missing_frames,
    "missing verb": gaps.missing_verbs,
    "unattested sense": gaps.unattested_senses,
    "unattested frame": _unattested_frames,
    "unattested verb": gaps.unattested_verbs,
}
