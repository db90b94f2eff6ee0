"""A sense's frames are shown once, and worded as a dictionary prints them."""

from dataclasses import replace

import pytest

from lexbuild.languages import load_language
from lexbuild.languages.dictionary_patterns import dictionary_patterns
from lexbuild.methods.valency.pattern import group_pattern, write_pattern
from lexbuild.model.entry import Filler, Sense, SenseFrame, Slot
from lexbuild.model.frame_groups import group_frames, with_optional_slots

FRENCH = load_language("fr")
PERSON, THING = {"person": 1.0}, {"artifact": 1.0}
EITHER = {"person": 0.6, "act": 0.4}
USUAL_TYPES = {"subj": PERSON, "obj": THING, "obl:à": PERSON, "iobj": PERSON}


def frame(name, frequency=10, types=None, **facts):
    types = USUAL_TYPES | (types or {})
    slots = [Slot(slot, supersenses=types.get(slot, {})) for slot in name.split("+")]
    return SenseFrame(name, frequency=frequency, slots=slots, **facts)


def with_slot(whole, name, **facts):
    slots = [replace(slot, **facts) if slot.name == name else slot for slot in whole.slots]
    return replace(whole, slots=slots)


def printed(lemma, *frames, language="fr"):
    sense = Sense(1, 1, lemma, None, lemma, frames=with_optional_slots(frames))
    return [pattern.text for pattern in dictionary_patterns(lemma, sense, load_language(language))]


@pytest.mark.parametrize(
    ("language", "lemma", "one", "text"),
    [
        (
            "fr",
            "compter",
            frame("subj+obl:sur", types={"obl:sur": EITHER}),
            "qqn compte sur qqn/qqch",
        ),
        ("fr", "compter", frame("subj+xcomp"), "qqn compte faire qqch"),
        ("fr", "efforcer", frame("subj+refl+xcomp:de"), "qqn s'efforce de faire qqch"),
        ("fr", "falloir", frame("expl+ccomp"), "il faut que…"),
        ("fr", "tenir", frame("subj+obl:de", idiom="tenir compte"), "qqn tient compte de qqch"),
        ("en", "give", frame("subj+prt:back+obj+iobj"), "sb gives back sb sth"),
        ("en", "want", frame("subj+xcomp:to"), "sb wants to do sth"),
        ("es", "dar", frame("subj+obj", pattern="[person] da [any]"), "alguien da algo"),
        ("fi", "lukea", frame("subj+obj", pattern="[person] lukee [any]"), "sb lukee sth"),
    ],
)
def test_a_frame_is_worded_in_the_languages_own_words(language, lemma, one, text):
    assert printed(lemma, one, language=language) == [text]


def test_optional_slots_are_bracketed_and_interchangeable_ones_stand_together():
    names = ["subj+obj", "subj+ccomp", "subj+obj+obl:à", "subj+obl:à+ccomp"]
    frames = [frame(name) for name in names]
    assert printed("dire", *frames) == ["qqn dit (à qqn) qqch / que…"]
    (group,) = group_frames(with_optional_slots(frames))
    assert [member.frame for member in group.frames] == names and group.frequency == 40
    typed = group_pattern("dire", group, FRENCH)
    assert typed == "[person] dit (à [person]) [artifact] / que [clause]"


def test_complements_that_never_occur_together_are_not_printed_together():
    frames = frame("subj+obl:à"), frame("subj+obl:de"), frame("subj")
    assert printed("parler", *frames) == ["qqn parle (à qqn)", "qqn parle de qqch"]


def test_a_clause_does_not_stand_for_a_person():
    frames = frame("subj+obj", types={"obj": PERSON}), frame("subj+ccomp")
    assert printed("prévenir", *frames) == ["qqn prévient qqn", "qqn prévient que…"]


def test_an_object_that_becomes_the_subject_is_not_optional():
    frames = frame("subj+obj"), frame("subj", types={"subj": THING})
    assert printed("casser", *frames) == ["qqn casse qqch", "qqch casse"]


def test_a_very_rare_frame_stays_out_of_the_main_pattern():
    frames = frame("subj+obj", 100), frame("subj+obj+obl:avec", 2), frame("subj+ccomp", 2)
    assert printed("lire", *frames)[0] == "qqn lit qqch"


def test_an_editor_decides_what_is_optional():
    full = frame("subj+obj")
    required = with_slot(full, "obj", optional=False, corrected=["optional"])
    optional = with_slot(full, "obj", optional=True, corrected=["optional"])
    assert printed("lire", required, frame("subj")) == ["qqn lit qqch", "qqn lit"]
    assert printed("lire", optional) == ["qqn lit (qqch)"]


def test_an_editors_pattern_wins_and_hides_no_other_complement():
    own = frame("subj+obj", pattern="on lit (un livre)", corrected=["pattern"])
    others = frame("subj"), frame("subj+ccomp", 5)
    assert printed("lire", own, *others) == ["on lit (un livre)", "qqn lit que…"]


def test_an_added_frame_with_no_lines_does_not_hide_a_common_one():
    added = frame("subj+obj", 0, pattern="on lit un livre", corrected=["pattern"])
    assert printed("lire", frame("subj"), added) == ["qqn lit", "on lit un livre"]


def test_a_group_sums_the_fillers_of_its_frames():
    full = with_slot(frame("subj+obj+obl:à", 30), "obj", fillers=[Filler("livre", 3, 9.0)])
    short = frame("subj+obj", 10, types={"obj": {"food": 1.0}})
    short = with_slot(short, "obj", fillers=[Filler("pain", 1, 5.0), Filler("livre", 2, 8.0)])
    (group,) = group_frames(with_optional_slots([full, short]))
    assert group.slots[1].fillers == [Filler("livre", 5, 9.0), Filler("pain", 1, 5.0)]
    assert group.slots[1].supersenses == {"artifact": 0.75, "food": 0.25}


def test_a_pattern_names_only_types_that_a_reader_can_use():
    vague = frame("subj+obj+obl:sur", types={"obj": {"tops": 0.9, "food": 0.1}, "obl:sur": THING})
    vague = with_slot(vague, "obl:sur", function="locative")
    pattern = write_pattern("mettre", "met", vague.key, vague.slots, FRENCH)
    assert pattern == "[person] met [any] sur [artifact]"
