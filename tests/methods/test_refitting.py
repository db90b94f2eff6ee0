"""A line is analysed again when editors accept or reject a frame of its sense."""

from valency_trees import analyse, clause_of, learn, simple

from lexbuild.methods.valency.refitting import FrameRulings, Refitter
from lexbuild.model.frames import FrameKey

TYPES = {"ami": "person", "livre": "artifact"}
COUNTS = simple("compte=compter", "un livre")
COUNTS_ON = simple("compte=compter", "sur un ami")
COUNTS_FOR = simple("compte=compter", "un livre", "pour un ami")


def follow(sentences, words, accepted=(), rejected=(), listed=()):
    def keys(frames):
        return frozenset(FrameKey(frame, None) for frame in frames)

    verb = learn("compter", sentences, "fr", TYPES)
    rulings = FrameRulings(keys(accepted), keys(rejected), keys(listed))
    built = analyse(verb, words, "fr", TYPES)
    return Refitter(verb, TYPES).follow(rulings, built, clause_of("compter", words, "fr"))


def test_an_accepted_frame_takes_the_lines_that_have_its_complement():
    corpus = [COUNTS] * 40
    assert follow(corpus, COUNTS_FOR).frame == "subj+obj"
    taught = follow(corpus, COUNTS_FOR, accepted=["subj+obj+obl:pour"])
    assert taught.frame == "subj+obj+obl:pour" and taught.accepted
    complement = taught.argument_in("obl:pour")
    assert (complement.filler, complement.supersense) == ("ami", "person")
    assert follow(corpus, COUNTS, accepted=["subj+obj+obl:pour"]).frame == "subj+obj"


def test_accepting_a_shorter_frame_takes_no_complement_away():
    assert follow([COUNTS_ON] * 40, COUNTS_ON, accepted=["subj"]).frame == "subj+obl:sur"


def test_a_rejected_frame_may_lose_an_oblique_but_never_an_object():
    corpus = [COUNTS_ON, COUNTS] * 20
    assert follow(corpus, COUNTS_ON, rejected=["subj+obl:sur"], listed=["subj"]).frame == "subj"
    assert follow(corpus, COUNTS, rejected=["subj+obj"], listed=["subj"]).frame == "subj+obj"
