"""The entry stage: each headword with its counts."""

from lexbuild.build.run import Run
from lexbuild.db import tables
from lexbuild.db.database import copy_rows, driver
from lexbuild.sentence import search_key


def write_entries(run: Run) -> None:
    query = """SELECT lemma, pos, count(*) FROM (
                   SELECT DISTINCT lemma, pos, document_id
                   FROM lexbuild.occurrence JOIN lexbuild.document_sentence USING (sentence_id)
               ) pairs GROUP BY lemma, pos"""
    documents = {(lemma, pos): count for lemma, pos, count in driver(run.connection).execute(query)}
    rows = (
        (run.id, *entry, run.plan.frequencies[entry], documents[entry], search_key(entry.lemma))
        for entry in run.plan.entries
    )
    copy_rows(run.connection, tables.entry, rows)
