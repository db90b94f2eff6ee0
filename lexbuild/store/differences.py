"""Compare the curated rows of two builds or releases."""

from typing import NamedTuple

from sqlalchemy import Connection

from lexbuild.model.changes import SENSE_FIELDS
from lexbuild.model.fields import EditorField
from lexbuild.model.supersenses import GROUPS
from lexbuild.store.statements import read_records

_LEAST_SHIFT = 0.1
"""A smaller change in a sense's share is not reported."""
_LEAST_SCORE = 0.5
"""A noun is in the classes in which it scores this much, and in its best one."""

_COMMON_TABLES = """
    entries AS NOT MATERIALIZED (SELECT * FROM lexbuild.entry WHERE NOT hidden),
    entry AS (
        SELECT lemma, pos, coalesce(old.search_key, new.search_key) AS search_key,
               old.frequency AS old, new.frequency AS new, old.version <> new.version AS is_edited,
               new.supersenses -> 'six' IS NOT NULL AS has_editors_classes
        FROM (SELECT * FROM entries WHERE build_id = %(old)s) old
        FULL JOIN (SELECT * FROM entries WHERE build_id = %(new)s) new USING (lemma, pos)
    ),
    -- The senses that both sides have, of the verbs that editors worked on in between.
    edited_sense AS (
        SELECT lemma, sense_id FROM entry
        JOIN lexbuild.verb_sense old USING (lemma)
        JOIN lexbuild.verb_sense new USING (lemma, sense_id)
        WHERE is_edited AND pos = 'VERB' AND old.build_id = %(old)s AND new.build_id = %(new)s
    ),
    -- The splits and merges that editors made in between, of the senses that the old side has.
    decided_succession AS (
        SELECT lemma, sense_id, successor_id, kind FROM lexbuild.lineage
        WHERE build_id = %(new)s
          AND sense_id IN (SELECT sense_id FROM lexbuild.verb_sense WHERE build_id = %(old)s)
        EXCEPT
        SELECT lemma, sense_id, successor_id, kind FROM lexbuild.lineage WHERE build_id = %(old)s
    )"""


def _sense_field(field: EditorField) -> str:
    """A row of the list of facts in `_SENSES`."""
    old, new = f"old.{field.name}", f"new.{field.name}"
    if field.is_list:
        old, new = (f"nullif(array_to_string({side}, ', '), '')" for side in (old, new))
    return f"('{field.name}', {old}, {new}, lasts)"


def _best_class(signature: str) -> str:
    """The class with the highest score in a row of signatures. Of equals, the first by name."""
    scores = {name: f"{signature}.{name.lower()}" for name in sorted(GROUPS, key=str.lower)}
    cases = " ".join(f"WHEN {score} THEN '{name}'" for name, score in scores.items())
    return f"CASE greatest({', '.join(scores.values())}) {cases} END"


def _compared(facts: str) -> str:
    """Pair up the facts of the two sides.

    `facts` is a query for lemma, pos, sense_id, what, subject and fact, in which SIDE stands for a
    side's key. Two facts are paired if they have the same subject.
    """
    return f"""
        SELECT lemma, pos, coalesce(old.sense_id, new.sense_id), what, old.fact, new.fact
        FROM ({facts.replace("SIDE", "%(old)s")}) old
        FULL JOIN ({facts.replace("SIDE", "%(new)s")}) new USING (lemma, pos, what, subject)"""


# Every column that `_SENSES` reports on, but the share. Most senses are the same in all of them,
# and need not be taken apart fact by fact.
_COLUMNS_OF_FACTS = ["sense_id", "form", "idiom_kind", "parent_id", "status", "flag"]
_COLUMNS_OF_FACTS += [field.name for field in SENSE_FIELDS]
_OLD_SENSE = "(" + ", ".join(f"old.{column}" for column in _COLUMNS_OF_FACTS) + ")"
_NEW_SENSE = "(" + ", ".join(f"new.{column}" for column in _COLUMNS_OF_FACTS) + ")"

# Senses that came or went, and what changed in the others. One that an editor merged is no loss.
_SENSES = f"""
    SELECT lemma, 'VERB', sense_id, what, before, after
    FROM (SELECT * FROM lexbuild.verb_sense WHERE build_id = %(old)s) old
    FULL JOIN (SELECT * FROM lexbuild.verb_sense WHERE build_id = %(new)s) new
         USING (lemma, sense_id),
    LATERAL (SELECT old.rank IS NOT NULL AND new.rank IS NOT NULL AS lasts) sense,
    LATERAL (VALUES
        ('sense', old.label, new.label, old.rank IS NULL OR (new.rank IS NULL
            AND sense_id NOT IN (SELECT sense_id FROM decided_succession WHERE kind = 'merge'))),
        {", ".join(_sense_field(field) for field in SENSE_FIELDS)},
        ('idiom', old.form, new.form, lasts AND new.idiom_kind IS NOT NULL),
        ('idiom kind', old.idiom_kind, new.idiom_kind, lasts),
        ('parent', old.parent_id::text, new.parent_id::text, lasts),
        ('status', old.status, new.status, lasts),
        ('flag', old.flag, new.flag, lasts),
        ('share', round(old.share::numeric, 2)::text, round(new.share::numeric, 2)::text,
            abs(old.share - new.share) >= %(shift)s)
    ) fact (what, before, after, applies)
    WHERE applies AND ({_OLD_SENSE} IS DISTINCT FROM {_NEW_SENSE}
                       OR abs(old.share - new.share) >= %(shift)s)"""
_SUCCESSIONS = """
    SELECT lemma, 'VERB', sense_id, kind, sense_id::text, successor_id::text
    FROM (SELECT lemma, sense_id, successor_id, kind FROM lexbuild.succession
          WHERE build_id > %(old_build)s AND build_id <= %(new_build)s
          UNION SELECT * FROM decided_succession) succession"""
_ORDER_OF_LASTING_SENSES = """
    SELECT lemma, 'VERB', NULL, 'order', string_agg(sense_id::text, ', ' ORDER BY old.rank),
           string_agg(sense_id::text, ', ' ORDER BY new.rank)
    FROM lexbuild.verb_sense old JOIN lexbuild.verb_sense new USING (lemma, sense_id)
    WHERE old.build_id = %(old)s AND new.build_id = %(new)s GROUP BY lemma"""
_FRAMES_OF_VERBS = _compared("""
    SELECT lemma, 'VERB'::text AS pos, NULL::int AS sense_id, 'frame'::text AS what,
           concat_ws(': ', idiom, frame) AS subject, concat_ws(': ', idiom, frame) AS fact
    FROM lexbuild.verb_frame WHERE accepted AND build_id = SIDE""")
# Signatures have a noun's scores in one row, and so are much quicker to read than its supersenses.
_BEST_CLASSES = f"""
    SELECT lemma, 'NOUN', NULL, 'supersense', {_best_class("old")}, {_best_class("new")}
    FROM entry
    LEFT JOIN (SELECT * FROM lexbuild.noun_signature WHERE build_id = %(old)s) old USING (lemma)
    LEFT JOIN (SELECT * FROM lexbuild.noun_signature WHERE build_id = %(new)s) new USING (lemma)
    WHERE pos = 'NOUN' AND NOT is_edited AND NOT has_editors_classes"""

# The rest is about edited entries only. Any new text changes these details all over a lexicon, and
# they would bury what a build has lost.
_EDITORIAL_STATE = _compared("""
    SELECT lemma, pos, NULL::int AS sense_id, what, what AS subject, fact
    FROM entry JOIN entries side USING (lemma, pos),
    LATERAL (VALUES ('status', status), ('assignee', assignee), ('note', note)) state (what, fact)
    WHERE is_edited AND build_id = SIDE""")
_ALL_CLASSES = _compared("""
    SELECT lemma, 'NOUN'::text AS pos, NULL::int AS sense_id, 'supersense'::text AS what,
           inventory AS subject, string_agg(supersense, ', ' ORDER BY supersense) AS fact
    FROM (SELECT *, max(score) OVER (PARTITION BY lemma, inventory) AS best
          FROM lexbuild.curated_supersense
          WHERE build_id = SIDE
            AND lemma = ANY(ARRAY(SELECT lemma FROM entry WHERE is_edited AND pos = 'NOUN'))) scored
    WHERE score > 0 AND score >= least(best, %(score)s) GROUP BY lemma, inventory""")
_PATTERNS = _compared("""
    SELECT lemma, 'VERB'::text AS pos, sense_id, 'pattern'::text AS what,
           concat_ws(' ', sense_id, idiom, frame) AS subject, pattern AS fact
    FROM edited_sense JOIN lexbuild.sense_frame USING (sense_id) WHERE build_id = SIDE""")
_FRAME_FACTS = _compared("""
    SELECT lemma, 'VERB'::text AS pos, sense_id, 'frame fact'::text AS what,
           concat_ws(' ', sense_id, idiom, frame, name) AS subject,
           concat(name, ' of ', concat_ws(' ', idiom, frame), ': ',
                  coalesce(to_jsonb(own) ->> name, 'none')) AS fact
    FROM edited_sense JOIN lexbuild.sense_frame own USING (sense_id), unnest(corrected) name
    WHERE build_id = SIDE AND name <> 'pattern'""")
_SLOT_FACTS = _compared("""
    SELECT lemma, 'VERB'::text AS pos, sense_id, 'slot fact'::text AS what,
           concat_ws(' ', sense_id, idiom, frame, own.slot, name) AS subject,
           concat(name, ' of ', own.slot, ' of ', concat_ws(' ', idiom, frame), ': ',
                  coalesce(to_jsonb(own) ->> name, 'none')) AS fact
    FROM edited_sense JOIN lexbuild.sense_frame USING (sense_id)
    JOIN lexbuild.slot own USING (build_id, sense_id), unnest(own.corrected) name
    WHERE build_id = SIDE AND frame_rank = rank AND name <> 'supersenses'""")
_ALTERNATIONS = _compared("""
    SELECT lemma, 'VERB'::text AS pos, sense_id, 'alternation'::text AS what,
           concat_ws(' ', sense_id, idiom, frame, other_sense_id, other_idiom, other_frame)
               AS subject,
           concat(kind, ': ', concat_ws(' ', idiom, frame), ' and ',
                  concat_ws(' ', other_idiom, other_frame), ' of sense ', other_sense_id) AS fact
    FROM edited_sense JOIN lexbuild.sense_frame USING (sense_id),
    jsonb_to_recordset(alternations)
        link (kind text, other_sense_id int, other_frame text, other_idiom text)
    WHERE build_id = SIDE""")
_SLOT_TYPES = _compared("""
    SELECT lemma, 'VERB'::text AS pos, sense_id, 'slot type'::text AS what,
           concat_ws(' ', sense_id, idiom, frame, slot) AS subject,
           concat(slot, ' of ', concat_ws(' ', idiom, frame), ': ',
                  string_agg(supersense, ', ' ORDER BY supersense)) AS fact
    FROM edited_sense JOIN lexbuild.sense_frame USING (sense_id)
    JOIN lexbuild.slot_type USING (build_id, sense_id)
    WHERE build_id = SIDE AND frame_rank = rank GROUP BY lemma, sense_id, idiom, frame, slot""")
_EXAMPLES = _compared("""
    SELECT lemma, 'VERB'::text AS pos, sense_id, 'example'::text AS what,
           concat_ws(' ', sense_id, sentence_id, span_start) AS subject,
           CASE WHEN pinned THEN sentence || ' (pinned)' ELSE sentence END AS fact
    FROM edited_sense JOIN lexbuild.example USING (sense_id) WHERE build_id = SIDE""")
_TRANSLATIONS_AND_FIELDS = _compared("""
    SELECT lemma, 'VERB'::text AS pos, sense_id, what, concat_ws(' ', sense_id, key) AS subject,
           concat(key, ': ', CASE jsonb_typeof(value) WHEN 'string' THEN value #>> '{}' ELSE (
               SELECT string_agg(item, '; ') FROM jsonb_array_elements_text(value) item
           ) END) AS fact
    FROM edited_sense JOIN lexbuild.verb_sense USING (lemma, sense_id),
    LATERAL (VALUES ('translation', translations), ('field', fields)) written (what, by_name),
    jsonb_each(by_name)
    WHERE build_id = SIDE""")
_REFERENCES = _compared("""
    SELECT lemma, 'VERB'::text AS pos, sense_id, 'reference'::text AS what,
           concat_ws(' ', sense_id, target_id) AS subject,
           concat(kind, ': ', target_lemma, ', sense ', target_id) AS fact
    FROM edited_sense JOIN lexbuild.verb_sense USING (lemma, sense_id),
    LATERAL (SELECT kind, id AS target_id, target.lemma AS target_lemma
             FROM jsonb_to_recordset(cross_references) decided (kind text, sense_id int)
             JOIN lexbuild.sense target ON target.id = decided.sense_id) reference
    WHERE build_id = SIDE""")
_CONFIRMED_LINKS = _compared("""
    SELECT lemma, 'VERB'::text AS pos, sense_id, 'dictionary'::text AS what,
           concat_ws(' ', sense_id, dictionary, outside_id) AS subject,
           concat(dictionary, ': ', outside_id) AS fact
    FROM edited_sense JOIN lexbuild.sense_link USING (lemma, sense_id)
    WHERE build_id = SIDE AND confirmed""")
_NOUN_GLOSSES = _compared("""
    SELECT lemma, pos, NULL::int AS sense_id, 'gloss'::text AS what, key AS subject,
           concat(key, ': ', value) AS fact
    FROM entries, jsonb_each_text(glosses) WHERE build_id = SIDE""")

_DETAILS = (
    _SENSES,
    _SUCCESSIONS,
    _ORDER_OF_LASTING_SENSES,
    _FRAMES_OF_VERBS,
    _BEST_CLASSES,
    _EDITORIAL_STATE,
    _ALL_CLASSES,
    _PATTERNS,
    _FRAME_FACTS,
    _SLOT_FACTS,
    _ALTERNATIONS,
    _SLOT_TYPES,
    _EXAMPLES,
    _TRANSLATIONS_AND_FIELDS,
    _REFERENCES,
    _CONFIRMED_LINKS,
    _NOUN_GLOSSES,
)
# Entries that came or went, and the details of those that both sides have.
_COMPARISON = f"""
    WITH {_COMMON_TABLES},
    detail (lemma, pos, sense_id, what, old, new) AS ({" UNION ALL ".join(_DETAILS)})
    SELECT lemma, pos, sense_id, what, old, new FROM (
        SELECT lemma, pos, NULL AS sense_id, 'entry' AS what, old || ' occurrences' AS old,
               new || ' occurrences' AS new, search_key
        FROM entry WHERE old IS NULL OR new IS NULL
        UNION ALL
        SELECT detail.*, search_key FROM detail JOIN entry USING (lemma, pos)
        WHERE entry.old IS NOT NULL AND entry.new IS NOT NULL
          AND detail.old IS DISTINCT FROM detail.new
    ) difference
    ORDER BY search_key COLLATE "C", lemma COLLATE "C", pos DESC, sense_id, what, old, new"""


class Difference(NamedTuple):
    lemma: str
    pos: str
    sense_id: int | None
    what: str
    """Of an entry: entry, status, assignee, note, order, frame, supersense or a noun's gloss.
    Of a sense: sense, split, merge, parent, status, flag, share, pattern, frame fact, slot type,
    slot fact, alternation, example, translation, field, reference, dictionary, or one of
    `SENSE_FIELDS`."""
    old: str | None
    """None for what is new."""
    new: str | None
    """None for what is gone."""


class Comparable(NamedTuple):
    """A kept build or a release, as one side of a comparison."""

    name: str
    """The build's number, or the release's name."""
    is_release: bool
    build_id: int
    """The build itself, or the one that the release was made from."""
    rows_key: int
    """What its rows are stored under. It means nothing outside the store."""


def list_comparables(connection: Connection) -> list[Comparable]:
    """The kept builds, by the time of their publication with the latest first; then releases."""
    query = """
        (SELECT build_id::text AS name, false AS is_release, build_id, build_id AS rows_key
         FROM lexicon.build WHERE kept ORDER BY published_at DESC)
        UNION ALL SELECT name, true, build_id, copy_id FROM lexbuild.release"""
    return read_records(connection, Comparable, query)


def read_differences(
    connection: Connection, *, old: Comparable, new: Comparable
) -> list[Difference]:
    """In dictionary order."""
    return read_records(
        connection,
        Difference,
        _COMPARISON,
        old=old.rows_key,
        new=new.rows_key,
        old_build=old.build_id,
        new_build=new.build_id,
        shift=_LEAST_SHIFT,
        score=_LEAST_SCORE,
    )
