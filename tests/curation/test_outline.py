"""Sub-senses, cross-references, translations, the project's own fields and the glosses of nouns."""

import pytest
from curating import column, dump, lexicon, members, senses
from typer.testing import CliRunner

from lexbuild import LexbuildError
from lexbuild.cli import make_app
from lexbuild.curation import changes as c
from lexbuild.curation.conflicts import Conflict
from lexbuild.drafting.nesting import Nesting
from lexbuild.model.entry import ArgumentSpan
from lexbuild.model.excerpts import spans_in_excerpt
from lexbuild.model.noun_senses import noun_senses
from lexbuild.model.sense_numbers import number_senses
from lexbuild.own_fields import read_own_fields

__all__ = ["lexicon"]

FIELDS = """
[fields.origin]
title = "Étym."
[fields.aspect]
values = ["état", "activité", "achèvement"]
"""


def add_senses(lexicon, count, lemma="voler"):
    wanted = [c.AddSense(lemma, gloss=f"Sens {number}.") for number in range(count)]
    return lexicon.decide(*wanted).new_senses


def numbers(lexicon, *ids):
    found = senses(lexicon)
    return [found[sense].number for sense in ids]


def references(lexicon, sense):
    return [(one.kind, one.sense_id) for one in senses(lexicon)[sense].references]


def test_sub_senses_are_lettered_and_an_orphan_is_a_main_sense():
    assert number_senses({7: None, 3: 7, 5: 7, 2: 99}) == {7: "1", 3: "1a", 5: "1b", 2: "2"}
    assert number_senses({0: None} | dict.fromkeys(range(1, 29), 0))[28] == "1bb"


@pytest.mark.parametrize(
    ("step", "parents"),
    [
        (("nest", 1, 4), {1: 4, 2: 4, 3: 4, 5: 4}),
        (("nest", 1, 2), {1: 2, 3: 2, 5: 4}),
        (("nest", 2, 5), {2: 4, 3: 1, 5: 4}),
        (("merge", 1, 2), {3: 1, 5: 4}),
        (("merge", 2, 1), {3: 2, 5: 4}),
        (("merge", 5, 1), {2: 4, 3: 4, 5: 4}),
        (("split", 2, 6), {2: 1, 3: 1, 6: 1, 5: 4}),
    ],
)
def test_there_are_never_more_than_two_levels(step, parents):
    nesting = Nesting()
    nesting.parents = {2: 1, 3: 1, 5: 4}
    action, *ids = step
    getattr(nesting, action)(*ids)
    assert nesting.parents == parents


def test_a_sub_sense_outlives_splits_and_builds_and_can_be_undone(lexicon):
    main = next(iter(senses(lexicon)))
    [head, other] = add_senses(lexicon, 2)
    before = dump(lexicon)
    lexicon.decide(c.NestSense(main, head))
    assert list(senses(lexicon))[:2] == [head, main], "a sense is ranked with its sub-senses"
    assert numbers(lexicon, head, main) == ["1", "1a"]
    assert senses(lexicon)[head].flag is None
    with pytest.raises(LexbuildError, match="only two levels"):
        lexicon.decide(c.NestSense(other, main))
    lexicon.undo()
    assert dump(lexicon) == before

    lexicon.decide(c.NestSense(main, head), c.OrderSenses([head]))
    [half] = lexicon.decide(c.SplitSense(main, members(lexicon, main)[:1])).new_senses
    lexicon.build(granularity=3)
    assert numbers(lexicon, head, main, half) == ["1", "1a", "1b"]

    lexicon.decide(c.EditSense(head, status="rejected"))
    assert senses(lexicon)[main].parent_id is None
    lexicon.decide(c.EditSense(head, status="induced"), c.NestSense(half, None))
    assert [senses(lexicon)[one].parent_id for one in (main, half)] == [head, None]


def test_a_reference_follows_the_merges_of_both_its_ends(lexicon):
    source, keeper = add_senses(lexicon, 2)
    target, heir = add_senses(lexicon, 2, "porter")
    lexicon.decide(c.AddReference(source, target, "antonym"), c.AddReference(source, keeper))
    lexicon.release("before")
    lexicon.decide(c.MergeSenses(heir, [target]), c.MergeSenses(keeper, [source]))
    lexicon.build()
    assert references(lexicon, keeper) == [("antonym", heir)], "and none to itself"
    [shown] = senses(lexicon)[keeper].references
    assert (shown.form, shown.number) == ("porter", senses(lexicon, "porter")[heir].number)
    query = "SELECT target_id FROM cross_reference WHERE kind = 'antonym'"
    assert column(lexicon, query, release="before") == [target]

    lexicon.decide(c.AddReference(keeper, heir, "Synonym"))
    assert references(lexicon, keeper) == [("synonym", heir)]
    lexicon.decide(c.EditSense(heir, status="rejected"))
    assert references(lexicon, keeper) == []
    with pytest.raises(LexbuildError, match="is rejected"):
        lexicon.decide(c.AddReference(keeper, heir))
    lexicon.undo()
    lexicon.decide(c.RemoveReference(keeper, heir))
    assert references(lexicon, keeper) == [], "under the target's former id too"
    with pytest.raises(LexbuildError, match="has no reference"):
        lexicon.decide(c.RemoveReference(keeper, heir))
    with pytest.raises(LexbuildError, match="There is no sense"):
        lexicon.decide(c.AddReference(keeper, 10**12))


def test_similar_senses_are_proposed_until_they_are_referred_to(demo_copy):
    first, *others = demo_copy.propose_references("vole")
    assert first.target_id in column(
        demo_copy, "SELECT similar_id FROM similar_sense WHERE sense_id = %s", first.sense_id
    )
    demo_copy.decide(c.AddReference(first.sense_id, first.target_id, "synonym"))
    assert demo_copy.propose_references("voler") == others


def test_translations_and_own_fields_are_checked_merged_and_compared(lexicon):
    lexicon.home.settings_file.write_text(FIELDS)
    one, two = add_senses(lexicon, 2)
    lexicon.release("bare")
    lexicon.decide(
        c.EditSense(one, translations={"EN": "steal; rob, mug"}, fields={"aspect": "Activité"}),
        c.EditSense(one, fields={"origin": "volare"}),
        c.EditSense(two, translations={"en": ["nick"], "de": ["stehlen"]}),
        c.EditSense(two, fields={"origin": "involare", "aspect": ["état"]}),
        author="Ana",
    )
    for change, message in [
        (c.EditSense(one, fields={"aspect": "procès"}), "must be one of état, activité"),
        (c.EditSense(one, fields={"orign": ""}), "no field 'orign'"),
        (c.EditSense(one, translations={"english": ["fly"]}), "not a language code"),
    ]:
        with pytest.raises(LexbuildError, match=message):
            lexicon.decide(change, author="Ana")
    for details in ({"translations": {"en": []}}, {"fields": {"origin": "?"}}):
        with pytest.raises(Conflict):
            lexicon.decide(c.EditSense(one, **details), author="Bo")
    changed = {(row.what, row.new) for row in lexicon.diff("bare") if row.sense_id == one}
    assert {("translation", "en: steal; rob, mug"), ("field", "origin: volare")} <= changed

    lexicon.decide(c.MergeSenses(one, [two]), author="Bo")
    merged = senses(lexicon)[one]
    assert merged.translations == {"de": ["stehlen"], "en": ["steal", "rob, mug", "nick"]}
    assert merged.fields == {"origin": "volare", "aspect": ["activité", "état"]}
    assert f"The origin of sense {two}: involare" in merged.note
    query = "SELECT translation FROM translation WHERE language = 'en' ORDER BY rank"
    assert column(lexicon, query) == merged.translations["en"]

    lexicon.home.settings_file.write_text("")
    lexicon.decide(c.EditSense(one, fields={"origin": ""}), author="Ana")
    assert list(senses(lexicon)[one].fields) == ["aspect"], "an undeclared field can be cleared"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[fields]\norigin = "text"', "does not declare a field"),
        ('[fields."Étym"]', "does not declare a field"),
        ('[fields.a]\nvalue = ["x"]', "fields.a.value is unknown"),
        ('[fields.a]\nvalues = ["x, y"]', "nor hold a comma"),
        ("[fields.a]\nvalues = []", "one text or more"),
    ],
)
def test_a_bad_declaration_of_a_field_is_explained(text, message, tmp_path):
    (tmp_path / "lexbuild.toml").write_text(text)
    with pytest.raises(LexbuildError, match=message):
        read_own_fields(tmp_path / "lexbuild.toml")


def test_a_glossed_sense_of_a_noun_outlives_builds(lexicon):
    noun = column(lexicon, "SELECT lemma FROM entry WHERE pos = 'NOUN' ORDER BY frequency DESC")[0]
    lexicon.release("bare")
    lexicon.decide(c.GlossNoun(noun, "Tops", " Une  chose. "), author="Ana")
    with pytest.raises(Conflict):
        lexicon.decide(c.GlossNoun(noun, "tops", "Autre."), author="Bo")
    assert [row.new for row in lexicon.diff("bare")] == ["tops: Une chose."]
    lexicon.build()
    assert noun_senses(lexicon.entries(noun)[-1])[-1] == ("tops", "Une chose.", [])
    lexicon.undo(author="Ana")
    assert lexicon.sql("TABLE noun_gloss") == []


def test_the_commands_nest_refer_and_translate(lexicon, monkeypatch):
    for name, value in lexicon.home.environment.items():
        monkeypatch.setenv(name, value)
    lexicon.home.settings_file.write_text(FIELDS)
    one, two = add_senses(lexicon, 2)

    def run(command):
        done = CliRunner().invoke(make_app([command.split()[0]]), command)
        assert done.exit_code == 0, done.exception
        return done.output

    run(f"sense nest {two} --under {one}")
    run(f"reference add {one} {two} --kind see-also --both-ways")
    run(f"reference remove {two} {one}")
    run(f"sense edit {two} --translation en='fly; soar' --field aspect=état,activité")
    number = senses(lexicon)[two].number
    shown = run("show voler")
    for text in (f"{number}. voler", "in en: fly; soar", "aspect: état, activité"):
        assert text in shown
    assert shown.count("see also:") == shown.count(f"see also: voler {number} (sense {two})") == 1
    run(f"sense unnest {two}")
    assert senses(lexicon)[two].parent_id is None


def test_a_shortened_example_keeps_the_spans_of_the_words_that_stay():
    sentence = "Hier, il a volé la vieille montre à Léa."
    spans = [ArgumentSpan("subj", 6, 8), ArgumentSpan("obj", 16, 33), ArgumentSpan("obl:à", 34, 39)]
    excerpt = "Il a volé la montre."
    moved = spans_in_excerpt(sentence, spans, excerpt)
    assert {span.slot: excerpt[span.start : span.end] for span in moved} == {
        "subj": "Il",
        "obj": "la montre",
    }
