"""Draft an entry again, from what a build found and all of the entry's decisions, and store it.

Deciding, undoing, publishing and publishing again all come down to this.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from lexbuild.corpus.catalogue import choose_language
from lexbuild.curation.collocates import updating_collocates, updating_noun_type
from lexbuild.curation.counts import corrected_count
from lexbuild.curation.links import relink
from lexbuild.drafting.edits import Edits
from lexbuild.drafting.nouns import draft_noun
from lexbuild.drafting.verbs import draft_verb
from lexbuild.languages import load_language
from lexbuild.model.decisions import Decision
from lexbuild.model.evidence import IdiomLine
from lexbuild.model.headword import NOUN, VERB, Headword
from lexbuild.model.sentence import Occurrence
from lexbuild.store.curated_verbs import update_assigned_senses
from lexbuild.store.decisions import entries_behind_the_log, read_history
from lexbuild.store.drafts import replace_noun, replace_verb
from lexbuild.store.evidence import (
    read_induced_scores,
    read_lemma_count,
    read_lines,
    read_verb_evidence,
)
from lexbuild.store.verb_lines import count_lines_by_frame
from lexbuild.tagging.idiom_lines import find_idiom_lines

_QUOTED_LINES_OF_AN_IDIOM = 100


def catch_up(connection: Connection, build_id: int) -> None:
    """Replay every entry that has decisions which the build's rows do not show yet."""
    for headword in entries_behind_the_log(connection, build_id):
        replay(connection, build_id, headword, read_history(connection, headword))


def replay(
    connection: Connection, build_id: int, headword: Headword, history: Sequence[Decision]
) -> None:
    edits = Edits(headword.lemma, history)
    if headword.pos == VERB:
        _replay_verb(connection, build_id, edits)
    else:
        _replay_noun(connection, build_id, edits)


def _replay_verb(connection: Connection, build_id: int, edits: Edits) -> None:
    language = load_language(choose_language(connection, None))
    idiom_lines = find_idiom_lines(connection, build_id, edits, language)
    quoted = edits.occurrences | _quoted_lines(idiom_lines)
    evidence = read_verb_evidence(
        connection,
        build_id,
        edits.lemma,
        quoted,
        written_fillers=edits.written_fillers,
        to_reanalyse=bool(edits.senses_with_rulings),
    )
    unquoted = read_lines(connection, build_id, edits.lemma, idiom_lines, with_encoded=False)
    evidence = replace(
        evidence,
        lines={**evidence.lines, **unquoted},
        idiom_lines=idiom_lines,
        count=corrected_count(connection, build_id, evidence, edits),
        lines_by_frame=count_lines_by_frame(
            connection, build_id, edits.lemma, edits.accepted_frames
        ),
    )
    with updating_collocates(connection, build_id, edits, language):
        replace_verb(connection, build_id, draft_verb(evidence, edits, language))
    update_assigned_senses(connection, build_id, edits.lemma)
    relink(connection, build_id, edits)


def _quoted_lines(idiom_lines: Mapping[Occurrence, IdiomLine]) -> set[Occurrence]:
    """Those from which idioms are described. Lines go by hash, so the first are a fair sample."""
    by_idiom: dict[int, list[Occurrence]] = {}
    for occurrence in sorted(idiom_lines):
        by_idiom.setdefault(idiom_lines[occurrence].idiom, []).append(occurrence)
    return {one for lines in by_idiom.values() for one in lines[:_QUOTED_LINES_OF_AN_IDIOM]}


def _replay_noun(connection: Connection, build_id: int, edits: Edits) -> None:
    count = read_lemma_count(connection, build_id, Headword(edits.lemma, NOUN))
    scores = read_induced_scores(connection, build_id, edits.lemma)
    with updating_noun_type(connection, build_id, edits.lemma):
        replace_noun(connection, build_id, draft_noun(count, scores, edits))
