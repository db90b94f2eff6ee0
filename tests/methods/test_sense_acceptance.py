"""A sense has the frames that its own lines show, and a verb those of its senses."""

from valency_trees import accepted, analyse, clause_of, learn, simple, tree

from lexbuild.drafting.edits import Edits
from lexbuild.drafting.verbs import draft_verb
from lexbuild.languages import load_language
from lexbuild.methods.valency.sense_acceptance import completed_for_sense
from lexbuild.model.evidence import LemmaCount, Line, Quotation, VerbEvidence
from lexbuild.model.frames import FrameKey
from lexbuild.model.sentence import Occurrence

COUNTS = simple("compte=compter", "un mouton")
MATTERS = simple("compte=compter")
RELIES = simple("compte=compter", "sur un ami")
CORPUS = [COUNTS] * 300 + [MATTERS] * 300 + [RELIES] * 4
VERB = learn("compter", CORPUS)


def draft(*senses, unsampled=()):
    """Each sense is a list of sentences. `unsampled` are more lines of the first."""
    lines, quotations = {}, {}
    numbered = [(number, words, True) for number, sense in enumerate(senses) for words in sense]
    for sense_id, words, sampled in [*numbered, *((0, words, False) for words in unsampled)]:
        clause, analysis = clause_of("compter", words), analyse(VERB, words)
        occurrence = Occurrence(len(lines), clause.start, clause.end)
        quotations[occurrence.sentence_id] = Quotation(tree(words), "corpus", "document")
        lines[occurrence] = Line(analysis.pack(), analysis.frame, None, sense_id, sampled)
    count = LemmaCount(frequency=len(CORPUS), documents=1, is_entry=True)
    evidence = VerbEvidence(VERB, count, lines, senses={}, quotations=quotations, frequencies={})
    return draft_verb(evidence, Edits("compter"), load_language("fr"))


def frames_by_sense(entry):
    return [[frame.frame for frame in sense.frames] for sense in entry.senses]


def test_a_complement_that_most_lines_of_a_sense_have_is_an_argument_however_rare():
    assert accepted(VERB) == {"subj", "subj+obj"}
    entry = draft([COUNTS] * 10, [MATTERS] * 6, [RELIES] * 4).entry
    assert frames_by_sense(entry) == [["subj+obj"], ["subj"], ["subj+obl:sur"]]
    counts = {frame.frame: frame.frequency for frame in entry.frames}
    assert counts == {"subj+obj": 300, "subj": 300, "subj+obl:sur": 4}


def test_the_same_lines_make_no_frame_in_a_sense_where_they_are_few():
    entry = draft([MATTERS] * 30 + [RELIES] * 3).entry
    assert frames_by_sense(entry) == [["subj"]]


def test_a_verb_has_no_frame_that_none_of_its_senses_lists():
    drafted = draft([COUNTS] * 10)
    assert [frame.frame for frame in drafted.entry.frames] == ["subj+obj"]
    reasons = {frame.frame: frame.reason for frame in drafted.rejected_frames}
    assert reasons["subj"] == "listed by no sense"


def test_a_frame_that_the_sample_missed_is_listed_from_the_other_lines_with_no_share():
    [sense] = draft([COUNTS] * 10, unsampled=[MATTERS] * 2).entry.senses
    shown = [(frame.frame, frame.frequency, frame.share) for frame in sense.frames]
    assert shown == [("subj+obj", 10, 1.0), ("subj", 0, 0.0)]


def test_a_new_line_takes_the_complement_that_its_sense_requires():
    analysis = analyse(VERB, RELIES)
    bare, relying = FrameKey("subj", None), FrameKey("subj+obl:sur", None)
    assert completed_for_sense(analysis, [relying]).frame == "subj+obl:sur"
    assert completed_for_sense(analysis, [bare]) == analysis
