"""What the concordance can be asked, and the SQL of each filter."""

from dataclasses import asdict, dataclass
from typing import Any

from lexbuild.model.collocates import IDIOM
from lexbuild.model.conditions import ANY_SLOT, SlotCondition, parse_conditions
from lexbuild.model.headword import VERB, PartOfSpeech


@dataclass(frozen=True)
class LineFilters:
    """By default, every line passes but those that an editor took away from the verb."""

    sense: int | None = None
    sampled: bool = False
    encoded: bool = False
    """Whether to list only the lines that entries are described from."""
    unassigned: bool = False
    placed: bool = False
    guessed: bool = False
    """Whether to list only the lines that have a sense which no editor gave them."""
    excluded: bool = False
    """Whether to list only the lines that an editor took away."""
    frame: str = ""
    """One frame, or several with | between them."""
    idiom: str = ""
    # The next three make one condition on a slot, as the links of figures give it.
    slot: str = ""
    filler: str = ""
    supersense: str = ""
    where: str = ""
    """Any further conditions on slots, as `model/conditions.py` writes them."""
    voice: str = ""
    corpus: str = ""
    facet: str = ""
    """`corpus`, `document`, or a key of the documents' metadata."""
    value: str = ""
    """The value that the facet must have."""
    contains: str = ""
    occurrence: str = ""


# What a document can be counted under. Dates are counted by year.
FACETS = """
    SELECT document.id AS document_id, facet, value
    FROM lexbuild.document
    JOIN lexbuild.source ON source.id = source_id
    JOIN lexbuild.corpus ON corpus.id = corpus_id,
    LATERAL (
        VALUES ('corpus', corpus.name), ('document', document.name)
        UNION ALL
        SELECT key, coalesce(substring(value FROM '[0-9]{4}'), value)
        FROM jsonb_each_text(metadata) WHERE key = 'date' AND value <> ''
        UNION ALL
        SELECT * FROM jsonb_each_text(metadata)
        WHERE key NOT IN ('corpus', 'document', 'date') AND value <> ''
    ) described (facet, value)"""

ID = "lexbuild.occurrence_id(sentence_id, span_start, span_end)"
ANALYSIS = """(
    SELECT analysis FROM lexbuild.verb_use use
    WHERE (build_id, lemma, use.sentence_id, use.span_start, use.span_end)
        = (%(build)s, %(lemma)s, line.sentence_id, line.span_start, line.span_end)
      AND %(pos)s = 'VERB')"""
TEXT = """coalesce((SELECT text FROM lexbuild.sentence WHERE id = line.sentence_id),
                    (SELECT text FROM lexbuild.kept_sentence WHERE id = line.sentence_id))"""
_CONDITION_OF_FILTER = {
    "sense": "sense_id = %(sense)s",
    "sampled": "sampled AND encoded",
    "encoded": "encoded",
    "unassigned": "sense_id IS NULL",
    "placed": "placed",
    "guessed": "sense_id IS NOT NULL AND NOT placed",
    "occurrence": f"{ID} = %(occurrence)s",
    "idiom": "idiom = %(idiom)s",
    "contains": f"strpos(lexicon.search_key({TEXT}), lexicon.search_key(%(contains)s)) > 0",
    "corpus": """sentence_id IN (
        SELECT sentence_id FROM lexbuild.document_sentence
        JOIN lexbuild.document ON document.id = document_id
        JOIN lexbuild.source ON source.id = source_id
        JOIN lexbuild.corpus ON corpus.id = corpus_id WHERE corpus.name = %(corpus)s)""",
    "facet": f"""sentence_id IN (
        SELECT sentence_id FROM lexbuild.document_sentence JOIN ({FACETS}) facet USING (document_id)
        WHERE facet = %(facet)s AND value = %(value)s)""",
}
# A sense may also hold examples that editors wrote, and lines that it kept from a corpus that has
# gone. They are no part of the verb's frequency, so they are listed only under their sense, or
# when they are searched for. The lines `given` to this verb from another do count.
_COUNTED_IN_CORPUS = f"(NOT placed OR {ANALYSIS} IS NOT NULL OR {ID} = ANY(%(given)s::text[]))"


def condition_of(filters: LineFilters, pos: PartOfSpeech) -> tuple[str, dict[str, Any]]:
    """The SQL that a row named `line` must pass, and the values of its parameters."""
    values = asdict(filters)
    conditions = [sql for name, sql in _CONDITION_OF_FILTER.items() if getattr(filters, name)]
    conditions.append("excluded = %(excluded)s")
    is_sought = filters.contains or filters.occurrence or filters.excluded or filters.placed
    if not (filters.sense or is_sought):
        conditions.append(_COUNTED_IN_CORPUS)
    if filters.frame:
        conditions.append("frame = ANY(string_to_array(%(frame)s, '|'))")
        conditions.append("coalesce(idiom, '') = %(idiom)s")
    if filters.voice:
        conditions.append(_has_collocate("slot IN ('subj', 'expl') AND voice = %(voice)s"))
    for number, condition in enumerate(slot_conditions(filters, pos)):
        name = f"condition_{number}"
        conditions.append(_slot_condition(condition, name))
        values[f"{name}_slot"] = condition.slot
        values[f"{name}_fillers"] = list(condition.fillers)
        values[f"{name}_supersense"] = condition.supersense
        if condition.absent and pos == VERB:
            conditions.append("frame IS NOT NULL")  # Nothing is known of the other lines' slots.
    return " AND ".join(conditions), values


def slot_conditions(filters: LineFilters, pos: PartOfSpeech) -> list[SlotCondition]:
    conditions = parse_conditions(filters.where, pos)
    if filters.slot or filters.filler or filters.supersense:
        fillers = (filters.filler,) if filters.filler else ()
        conditions.append(SlotCondition(filters.slot or ANY_SLOT, fillers, filters.supersense))
    return conditions


def _slot_condition(condition: SlotCondition, name: str) -> str:
    """`name` starts the names of its parameters."""
    tests = [f"slot <> '{IDIOM}'" if condition.slot == ANY_SLOT else f"slot = %({name}_slot)s"]
    if condition.fillers:
        tests.append(f"is_listed AND filler = ANY(%({name}_fillers)s)")
    if condition.supersense:
        tests.append(f"supersense = %({name}_supersense)s")
    else:
        # The unspoken subject of an imperative is a person, but it does not fill its slot.
        tests.append("realisation <> 'unspoken'")
    has_one = _has_collocate(" AND ".join(tests))
    return f"NOT {has_one}" if condition.absent else has_one


def _has_collocate(test: str) -> str:
    """The planner cannot tell how many collocates a row's arrays hold. With IS TRUE it hashes
    them, and goes through the entry's lines once, which is never slow."""
    return f"""((sentence_id, span_start) IN (
        SELECT sentence_id, span_start FROM lexbuild.collocate
        WHERE (build_id, lemma, pos) = (%(build)s, %(lemma)s, %(pos)s) AND {test})) IS TRUE"""
