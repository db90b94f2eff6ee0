"""Write what a build found for each verb, and read it back to draft the verb again."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from sqlalchemy import Connection

from lexbuild.model.entry import VerbFrame
from lexbuild.model.evidence import InducedSense, LemmaCount, Line, VerbEvidence
from lexbuild.model.headword import VERB, Headword, PartOfSpeech
from lexbuild.model.sentence import Occurrence
from lexbuild.model.supersenses import Scores
from lexbuild.model.valency import Idiom, Valency
from lexbuild.store import tables
from lexbuild.store.arrays import Arrays, pack, unpack
from lexbuild.store.sentences import read_quotations
from lexbuild.store.statements import (
    copy_named,
    copy_tuples,
    occurrence_in,
    read_mapping,
    read_record,
    read_rows,
    read_value,
)

_OF_THE_LEMMA = "build_id = %(build)s AND lemma = %(lemma)s"
_LINES = f"""
    SELECT sentence_id, span_start, span_end, analysis, frame, idiom, sense_id, sampled,
           typicality::float8, margin, drawn_to, drawn_by
    FROM lexbuild.verb_use WHERE {_OF_THE_LEMMA}"""
_STORED_FRAME_FIELDS = (
    "frame",
    "frequency",
    "share",
    "accepted",
    "reason",
    "voices",
    "auxiliary",
    "mood",
)
"""In a stored valency, a frame is the list of these values."""


def read_verb_evidence(
    connection: Connection,
    build_id: int,
    lemma: str,
    named: Collection[Occurrence],
    with_encoded: bool = True,
    written_fillers: Collection[str] = (),
    to_reanalyse: bool = False,
) -> VerbEvidence:
    """The evidence on a verb's encoded occurrences, and on the `named` ones.

    `written_fillers` are words that editors gave as fillers, whose frequencies are wanted too.
    Lines that are `to_reanalyse` need the types of all their nouns.
    """
    lines = read_lines(connection, build_id, lemma, named, with_encoded)
    sentence_ids = {occurrence.sentence_id for occurrence in [*lines, *named]}
    quotations = read_quotations(connection, sentence_ids)

    lemmas = {token.lemma for one in quotations.values() for token in one.sentence.tokens}
    lemmas |= {argument.filler for line in lines.values() for argument in line.analysis.arguments}
    lemmas |= set(written_fillers)
    in_new_sentences = {
        token.lemma
        for occurrence in named
        if occurrence not in lines and occurrence.sentence_id in quotations
        for token in quotations[occurrence.sentence_id].sentence.tokens
    }
    return VerbEvidence(
        valency=read_valency(connection, build_id, lemma),
        count=read_lemma_count(connection, build_id, Headword(lemma, VERB)),
        lines=lines,
        senses=_read_induced_senses(connection, build_id, lemma),
        quotations=quotations,
        frequencies=read_frequencies(connection, build_id, lemmas),
        noun_types=read_noun_types(
            connection, build_id, lemmas if to_reanalyse else in_new_sentences
        ),
    )


def read_lines(
    connection: Connection,
    build_id: int,
    lemma: str,
    named: Collection[Occurrence] = (),
    with_encoded: bool = True,
) -> dict[Occurrence, Line]:
    """In order: those of a verb's encoded occurrences, and of the `named` ones that it has."""
    lines = {}
    if with_encoded:
        lines = _read_lines(connection, "sense_id IS NOT NULL", build=build_id, lemma=lemma)
    others = set(named) - lines.keys()
    if others:
        in_their_sentences = _read_lines(
            connection,
            "sentence_id = ANY(%(ids)b::bigint[])",
            build=build_id,
            lemma=lemma,
            ids=[occurrence.sentence_id for occurrence in others],
        )
        for occurrence in others & in_their_sentences.keys():
            lines[occurrence] = in_their_sentences[occurrence]
    return {occurrence: lines[occurrence] for occurrence in sorted(lines)}


def _read_lines(connection: Connection, condition: str, **values: object) -> dict[Occurrence, Line]:
    return {
        occurrence_in(row): Line(
            packed_analysis=row["analysis"],
            frame=row["frame"],
            idiom=row["idiom"],
            sense_id=row["sense_id"],
            sampled=row["sampled"],
            typicality=row["typicality"],
            margin=row["margin"],
            drawn_to=row["drawn_to"],
            drawn_by=row["drawn_by"],
        )
        for row in read_rows(connection, f"{_LINES} AND {condition}", **values)
    }


def read_lemma_count(connection: Connection, build_id: int, headword: Headword) -> LemmaCount:
    query = f"""SELECT frequency, documents, is_entry FROM lexbuild.lemma_count
                WHERE {_OF_THE_LEMMA} AND pos = %(pos)s"""
    count = read_record(
        connection, LemmaCount, query, build=build_id, lemma=headword.lemma, pos=headword.pos
    )
    return count or LemmaCount()


def read_frequencies(
    connection: Connection, build_id: int, lemmas: Iterable[str]
) -> dict[str, int]:
    """How often the corpus has each of these lemmas, as a verb or as a noun."""
    query = """SELECT lemma, sum(frequency) FROM lexbuild.lemma_count
               WHERE build_id = %(build)s AND lemma = ANY(%(lemmas)b::text[]) GROUP BY lemma"""
    return read_mapping(connection, query, build=build_id, lemmas=list(lemmas))


def read_noun_types(
    connection: Connection, build_id: int, lemmas: Collection[str]
) -> dict[str, str]:
    """Each noun's best fine supersense."""
    if not lemmas:
        return {}
    query = """SELECT DISTINCT ON (lemma) lemma, supersense FROM lexbuild.curated_supersense
               WHERE build_id = %(build)s AND inventory = 'fine' AND lemma = ANY(%(lemmas)s)
               ORDER BY lemma, score DESC, supersense"""
    return read_mapping(connection, query, build=build_id, lemmas=list(lemmas))


def read_induced_scores(connection: Connection, build_id: int, lemma: str) -> Scores:
    """A noun's scores as the build gave them, whatever editors have set since."""
    query = (
        f"SELECT inventory, supersense, score FROM lexbuild.noun_supersense WHERE {_OF_THE_LEMMA}"
    )
    scores: Scores = {}
    for row in read_rows(connection, query, build=build_id, lemma=lemma):
        scores.setdefault(row["inventory"], {})[row["supersense"]] = row["score"]
    return scores


def read_valency(connection: Connection, build_id: int, lemma: str) -> Valency:
    query = f"SELECT valency FROM lexbuild.induced_verb WHERE {_OF_THE_LEMMA}"
    return valency_from_json(lemma, read_value(connection, query, build=build_id, lemma=lemma))


def read_clusters(connection: Connection, build_id: int, lemma: str) -> Arrays | None:
    """The centroids of a verb's induced senses with their ids, and its merge tree."""
    query = f"SELECT senses FROM lexbuild.induced_verb WHERE {_OF_THE_LEMMA}"
    packed = read_value(connection, query, build=build_id, lemma=lemma)
    return None if packed is None else unpack(packed)


def _read_induced_senses(
    connection: Connection, build_id: int, lemma: str
) -> dict[int, InducedSense]:
    query = f"SELECT sense_id, label, confidence FROM lexbuild.induced_sense WHERE {_OF_THE_LEMMA}"
    return {
        row["sense_id"]: InducedSense(label=row["label"], confidence=row["confidence"])
        for row in read_rows(connection, query, build=build_id, lemma=lemma)
    }


def count_documents(connection: Connection) -> dict[Headword, int]:
    """In how many of the corpus's documents each verb and noun occurs."""
    query = """SELECT lemma, pos, count(*) AS documents FROM (
                   SELECT DISTINCT lemma, pos, document_id
                   FROM lexbuild.occurrence JOIN lexbuild.active_link USING (sentence_id)
               ) pairs GROUP BY lemma, pos"""
    return {
        Headword(row["lemma"], PartOfSpeech(row["pos"])): row["documents"]
        for row in read_rows(connection, query)
    }


def write_lemma_counts(
    connection: Connection, build_id: int, counts: Mapping[Headword, LemmaCount]
) -> None:
    rows = (
        {"build_id": build_id, **headword._asdict(), **count._asdict()}
        for headword, count in counts.items()
    )
    copy_named(connection, tables.lemma_count, rows)


def write_induced_verbs(
    connection: Connection, build_id: int, verbs: Iterable[tuple[Valency, Arrays]]
) -> None:
    """Each verb's valency, with the arrays that `read_clusters` gives back."""
    rows = (
        {
            "build_id": build_id,
            "lemma": valency.lemma,
            "valency": valency_to_json(valency),
            "senses": pack(clusters),
        }
        for valency, clusters in verbs
    )
    copy_named(connection, tables.induced_verb, rows)


def write_lines(
    connection: Connection, build_id: int, by_lemma: Mapping[str, Mapping[Occurrence, Line]]
) -> None:
    """A corpus has millions of lines, so they are copied as the tuples that they are."""
    line_columns = ["analysis" if name == "packed_analysis" else name for name in Line._fields]
    columns = ["build_id", "lemma", "sentence_id", "span_start", "span_end", *line_columns]
    rows = (
        (build_id, lemma, *occurrence, *lines[occurrence])
        for lemma, lines in by_lemma.items()
        for occurrence in sorted(lines)
    )
    copy_tuples(connection, tables.verb_use, columns, rows)


def valency_to_json(valency: Valency) -> dict[str, Any]:
    def frames_to_json(frames: Iterable[VerbFrame]) -> list[list[Any]]:
        return [[getattr(frame, name) for name in _STORED_FRAME_FIELDS] for frame in frames]

    return {
        "lemma": valency.lemma,
        "frames": frames_to_json(valency.frames),
        "idioms": [
            [idiom.form, idiom.kind, idiom.frequency, frames_to_json(idiom.frames)]
            for idiom in valency.idioms
        ],
        "uses": valency.clause_count,
        "evidence": valency.weights,
        "anchors": valency.anchors,
        "leanings": valency.leanings,
        "adverbials": sorted(valency.adverbials),
        "habits": valency.habits,
    }


def valency_from_json(lemma: str, stored: Mapping[str, Any] | None) -> Valency:
    """A verb that the build did not have gets a valency that knows nothing."""
    if stored is None:
        return Valency(lemma)

    def frames_from_json(
        rows: list[list[Any]], idiom: str | None = None, kind: str | None = None
    ) -> tuple[VerbFrame, ...]:
        named = (dict(zip(_STORED_FRAME_FIELDS, row, strict=True)) for row in rows)
        return tuple(VerbFrame(idiom=idiom, idiom_kind=kind, **fields) for fields in named)

    idioms = [
        Idiom(form, kind, frequency, frames_from_json(frames, form, kind))
        for form, kind, frequency, frames in stored["idioms"]
    ]
    return Valency(
        lemma=lemma,
        frames=frames_from_json(stored["frames"]),
        idioms=tuple(idioms),
        clause_count=stored["uses"],
        weights=stored["evidence"],
        anchors=stored["anchors"],
        leanings=stored["leanings"],
        adverbials=frozenset(stored["adverbials"]),
        habits=stored.get("habits", {}),
    )
