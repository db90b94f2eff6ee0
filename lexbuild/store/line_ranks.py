"""Sort the lines of frequent entries once, so that a sorted page need not read every sentence."""

from sqlalchemy import Connection

from lexbuild.store.sentences import IS_IN_THE_BUILD
from lexbuild.store.statements import execute, read_value

FEWEST_RANKED_LINES = 4000
"""Fewer lines than this are sorted quickly enough when they are asked for."""
_SORTED_CHARACTERS = 24


def sort_keys(text: str) -> dict[str, str]:
    """By the name of the order, what a line is sorted by. `text` is the SQL for its sentence."""
    return {
        "left": f"""(
            SELECT ARRAY[split_part(words, ' ', -1), split_part(words, ' ', -2), words]
            FROM lexicon.search_key(
                rtrim(right(left({text}, span_start), {_SORTED_CHARACTERS}))) words)""",
        "keyword": f"lexicon.search_key(substr({text}, span_start + 1, span_end - span_start))",
        "right": f"lexicon.search_key(ltrim(substr({text}, span_end + 1, {_SORTED_CHARACTERS})))",
    }


def rank_lines(connection: Connection, build_id: int) -> None:
    keys = sort_keys("text")
    statement = f"""
        INSERT INTO lexbuild.line_rank (build_id, lemma, pos, sentence_id, span_start, span_end,
                                        left_rank, keyword_rank, right_rank)
        SELECT build_id, lemma, pos, ranked.* FROM lexbuild.entry, LATERAL (
            SELECT sentence_id, span_start, span_end,
                   row_number() OVER (ORDER BY left_key, sentence_id, span_start),
                   row_number() OVER (ORDER BY keyword_key, sentence_id, span_start),
                   row_number() OVER (ORDER BY right_key, sentence_id, span_start)
            FROM (SELECT sentence_id, span_start, span_end, {keys["left"]} AS left_key,
                         {keys["keyword"]} AS keyword_key, {keys["right"]} AS right_key
                  FROM lexbuild.occurrence JOIN lexbuild.sentence ON sentence.id = sentence_id
                  WHERE (lemma, pos) = (entry.lemma, entry.pos) AND {IS_IN_THE_BUILD}
                  OFFSET 0) keyed
        ) ranked
        WHERE build_id = %(build)s AND frequency >= %(fewest)s"""
    execute(connection, statement, build=build_id, fewest=FEWEST_RANKED_LINES)


def has_ranked_lines(connection: Connection, build_id: int, lemma: str, pos: str) -> bool:
    query = """SELECT EXISTS (SELECT FROM lexbuild.line_rank
                              WHERE (build_id, lemma, pos) = (%(build)s, %(lemma)s, %(pos)s))"""
    return bool(read_value(connection, query, build=build_id, lemma=lemma, pos=pos))
