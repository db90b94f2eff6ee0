"""Floors under the demo's senses and frames, so that a change which ruins either is noticed.

They stand somewhat below what a build scores, since vectors differ a little between processors.
The demo is easy, and its scores say nothing of real text.
"""

from collections import Counter

import pytest
from demo_key import DATA, SENSES, occurrence_ids

from lexbuild.corpus.answer_keys import read_key
from lexbuild.evaluation.frames import score_frames
from lexbuild.evaluation.senses import score_senses

FRAMES = read_key(DATA / "demo-frames.tsv", ["lemma", "sense", "full", "allowed"])


@pytest.fixture(scope="module")
def lines(demo):
    """The concordance's line for each token of the key."""
    query = "SELECT occurrence_id, sense_id, frame FROM concordance WHERE pos = 'VERB'"
    by_id = {line["occurrence_id"]: line for line in demo.sql(query)}
    return {token: by_id[occurrence] for token, occurrence in occurrence_ids().items()}


def test_induced_senses_agree_with_the_key(lines):
    score = score_senses(SENSES, {token: line["sense_id"] for token, line in lines.items()})
    assert score.bcubed >= 86, score
    assert score.ari >= 76, score


def test_verbs_list_the_frames_of_the_key(demo):
    listed = demo.sql("SELECT lemma, frame FROM verb_frame")
    score = score_frames(FRAMES, [(row["lemma"], row["frame"]) for row in listed])
    assert score.precision >= 85, score
    assert score.recall >= 90, score


def test_lines_get_a_frame_that_their_sense_allows(lines):
    allowed = {(row["lemma"], row["sense"]): row["allowed"].split() for row in FRAMES}
    wrong = [
        (row["lemma"], row["sense"], lines[row["token"]]["frame"])
        for row in SENSES
        if lines[row["token"]]["frame"] not in allowed[row["lemma"], row["sense"]]
    ]
    assert len(wrong) <= 0.2 * len(SENSES), Counter(wrong)
