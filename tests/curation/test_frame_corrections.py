"""Every fact of a frame or a slot can be corrected, and a correction teaches."""

import csv

import pytest
from counted_links import LineCounter, check_counts
from curating import column, dump, lexicon, members, senses
from serving import send, texts, visiting
from typer.testing import CliRunner

from lexbuild import LexbuildError
from lexbuild.cli import make_app
from lexbuild.curation import changes as c
from lexbuild.curation.conflicts import Conflict

__all__ = ["lexicon"]

STEALS = "subj+obj+obl:à"


def sense_with(lexicon, frame, lemma="voler"):
    query = """SELECT sense_id FROM sense_frame WHERE (lemma, frame) = (%s, %s) AND idiom IS NULL
               ORDER BY frequency DESC, sense_id"""
    return column(lexicon, query, lemma, frame)[0]


def frames(lexicon, sense):
    return {frame.frame: frame for frame in senses(lexicon)[sense].frames}


def list_the_plain_transitive(lexicon, sense):
    """The demo has so few thefts without a victim that a build may leave their frame out."""
    lexicon.decide(c.EditFrame(sense, "subj+obj", accepted=True))


def correct_everything(lexicon):
    steals, flies = sense_with(lexicon, STEALS), sense_with(lexicon, "subj")
    lexicon.decide(
        c.EditSlot(steals, STEALS, "obl:à", role="victime", function="source", optional=True),
        c.EditSlot(steals, STEALS, "obl:à", pronominalisation="none", types=["animal"]),
        c.EditSlot(steals, STEALS, "obj", realisations=["noun", "infinitive"]),
        c.EditFrame(steals, STEALS, auxiliary="être", passives=["middle"]),
        c.LinkFrames(steals, STEALS, flies, "subj"),
    )
    return steals, flies


def check_corrections(lexicon, steals, flies):
    frame = frames(lexicon, steals)[STEALS]
    _, direct, dative = frame.slots
    assert (dative.role, dative.function, dative.optional) == ("victime", "source", True)
    assert (dative.pronominalisation, dative.supersenses) == (None, {"animal": 1})
    assert set(direct.realisations) == {"noun", "infinitive"}
    assert frame.auxiliary == "être" and set(frame.voices) == {"active", "middle"}
    assert frame.pattern.endswith("/ [infinitive] à [animal]")
    links = lexicon.sql("SELECT sense_id, frame, kind FROM alternation ORDER BY frame")
    assert [tuple(link.values()) for link in links] == [
        (flies, "subj", "causative"),
        (steals, STEALS, "causative"),
    ]


def test_corrections_outlive_a_build_a_split_and_a_merge_and_can_be_undone(lexicon):
    before = dump(lexicon)
    steals, flies = correct_everything(lexicon)
    check_corrections(lexicon, steals, flies)
    assert "victime" in column(lexicon, "SELECT role FROM slot")
    query = "SELECT auxiliary FROM verb_frame WHERE (lemma, frame) = ('voler', %s)"
    assert "être" in column(lexicon, query, STEALS)[0]
    lexicon.undo()
    assert dump(lexicon) == before

    correct_everything(lexicon)
    lexicon.build()
    check_corrections(lexicon, steals, flies)
    [new] = lexicon.decide(c.SplitSense(steals, frame=STEALS)).new_senses
    check_corrections(lexicon, new, flies)
    assert STEALS not in frames(lexicon, steals)
    lexicon.decide(c.MergeSenses(flies, [new]))
    check_corrections(lexicon, flies, flies)


def test_a_mistaken_correction_is_refused_with_its_cause(lexicon):
    steals = sense_with(lexicon, STEALS)
    refusals = {
        "has no slot obl:de": c.EditSlot(steals, STEALS, "obl:de", role="theme"),
        "has no frame": c.EditSlot(steals, "subj+obl:contre", "subj", role="agent"),
        "cannot be optional": c.EditSlot(steals, STEALS, "subj", optional=True),
        "Only an infinitive": c.EditSlot(steals, STEALS, "obj", control="subj"),
        "function must be one of": c.EditSlot(steals, STEALS, "obl:à", function="datif"),
        "Nothing to change": c.EditSlot(steals, STEALS, "obj"),
        "has no ccomp": c.EditFrame(steals, STEALS, mood="subjunctive"),
        "auxiliary must be one of": c.EditFrame(steals, STEALS, auxiliary="etre"),
        "with itself": c.LinkFrames(steals, STEALS, steals, STEALS),
    }
    for cause, change in refusals.items():
        with pytest.raises(LexbuildError, match=cause):
            lexicon.decide(change)


def test_corrections_reach_every_export_that_can_hold_them(lexicon, tmp_path):
    steals, flies = correct_everything(lexicon)
    files = {"jsonld": "a.jsonld", "lmf": "lmf.xml", "tei": "tei.xml", "html": "a.html"}
    for name, file in files.items():
        lexicon.export(name, tmp_path / file, lemmas=["voler"])
        text = (tmp_path / file).read_text(encoding="utf-8")
        assert "victime" in text and "middle" in text and "causative" in text, name
    lexicon.export("tsv", tmp_path / "tsv", lemmas=["voler"])

    def read(table):
        with (tmp_path / "tsv" / f"{table}.tsv").open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file, delimiter="\t"))

    assert "victime" in [row["role"] for row in read("slots")]
    assert {row["other_frame_id"] for row in read("alternations")} == {
        f"sense-{flies}.subj",
        f"sense-{steals}.subj.obj.obl-à",
    }


def test_rulings_move_lines_between_frames_and_every_count_follows(lexicon):
    steals = sense_with(lexicon, STEALS)
    list_the_plain_transitive(lexicon, steals)
    before = frames(lexicon, steals)
    lexicon.decide(c.EditFrame(steals, STEALS, accepted=False))
    together = before["subj+obj"].frequency + before[STEALS].frequency
    assert frames(lexicon, steals)["subj+obj"].frequency == together

    flies = sense_with(lexicon, "subj")
    query = """SELECT count(*) FROM concordance WHERE (sense_id, frame) = (%s, %s)"""
    added = "subj+obl:sous"
    lexicon.decide(c.WriteExample(flies, "Le pigeon [vole] sous le pont."))
    assert not any(one.pinned for one in frames(lexicon, flies)["subj"].examples)
    lexicon.decide(c.EditFrame(flies, added, accepted=True))
    assert column(lexicon, query, flies, added)[0] >= 1
    frame = frames(lexicon, flies)[added]
    assert "pont" in [filler.lemma for filler in frame.slots[1].fillers]
    assert " sous [" in frame.pattern and frame.examples[0].pinned

    with visiting(lexicon) as web, lexicon.database.snapshot() as connection:
        kinds, wrong = check_counts(web, ["/verb/voler"], LineCounter(connection))
    assert kinds["frame of a verb"] and wrong == []


def test_the_voices_of_a_newly_accepted_frame_add_up_to_its_lines(lexicon):
    sense = next(iter(senses(lexicon, "porter")))
    query = "SELECT frame FROM rejected_frame WHERE lemma = 'porter' AND idiom IS NULL"
    rejected = column(lexicon, query)
    lexicon.decide(*(c.EditFrame(sense, frame, accepted=True) for frame in rejected))
    accepted = [one for one in lexicon.entries("porter")[0].frames if one.frame in rejected]
    assert accepted and all(sum(one.voices.values()) == one.frequency for one in accepted)


def test_a_colleagues_role_is_safe_even_after_its_frame_is_split_off(lexicon):
    steals = sense_with(lexicon, STEALS)
    lexicon.decide(c.EditSlot(steals, STEALS, "obj", role="butin"), author="Ana")
    [new] = lexicon.decide(c.SplitSense(steals, frame=STEALS), author="Bo").new_senses
    for change in (
        c.EditSlot(new, STEALS, "obj", role="theme"),
        c.EditFrame(new, STEALS, accepted=False),
    ):
        with pytest.raises(Conflict, match="Ana changed voler"):
            lexicon.decide(change, author="Bo")


@pytest.mark.slow
def test_tagging_follows_an_added_frame(lexicon):
    def tagged_frames():
        [tagged] = lexicon.tag("Le pigeon vole sous le pont.")
        return tagged.conllu

    assert "Frame=subj+obl:sous" not in tagged_frames()
    lexicon.decide(*(c.EditFrame(one, "subj+obl:sous", accepted=True) for one in senses(lexicon)))
    assert "Frame=subj+obl:sous" in tagged_frames()


def test_a_corrected_line_keeps_its_preposition_in_the_pattern(lexicon):
    flies = sense_with(lexicon, "subj")
    line = members(lexicon, flies)[0]
    lexicon.decide(c.CorrectOccurrence(line, frame="subj+obl:malgré"))
    assert " malgré [" in frames(lexicon, flies)["subj+obl:malgré"].pattern


def test_the_commands_record_the_same_changes(lexicon, monkeypatch):
    steals, flies = sense_with(lexicon, STEALS), sense_with(lexicon, "subj")
    for module in ("deciding", "lookup"):
        monkeypatch.setattr(f"lexbuild.cli.{module}.open_lexicon", lambda: lexicon)
    commands = [
        f"slot edit {steals} {STEALS} obl:à --role victime --function source --optional "
        "--pronominalisation none --types animal",
        f"slot edit {steals} {STEALS} obj --realisations noun,infinitive",
        f"frame edit {steals} {STEALS} --auxiliary être --passives middle",
        f"frame link {steals} {flies} --frame {STEALS} --other-frame subj",
        "show voler",
    ]
    app = make_app(["slot", "frame", "show"])
    for command in commands:
        result = CliRunner().invoke(app, command, catch_exceptions=False)
        assert result.exit_code == 0, result.output
    check_corrections(lexicon, steals, flies)
    assert "(à [animal])" in result.output and "causative alternation with" in result.output


def test_the_forms_record_the_same_changes(lexicon):
    steals, flies = sense_with(lexicon, STEALS), sense_with(lexicon, "subj")
    list_the_plain_transitive(lexicon, steals)
    with visiting(lexicon) as web:

        def form(kind, **query):
            about = {"lemma": "voler", "sense": steals, "frame": STEALS, "back": "/verb/voler"}
            return web.page(f"/decide/{kind}", **about, **query)

        send(web, form("slot", slot="obl:à"), optional="no")
        send(web, form("slot", slot="obl:à"), role="victime", function="source", optional="yes")
        send(web, form("slot", slot="obl:à"), pronominalisation="none", types="animal")
        send(web, form("slot", slot="obj"), realisations="noun, infinitive")
        send(web, form("frame"), auxiliary="être", passives="middle")
        page = send(web, form("link"), other=f"{flies} subj", kind="causative")
        check_corrections(lexicon, steals, flies)
        assert len(texts(page, "//*[contains(@class, 'alternation')]")) == 2
        typed_links = page.xpath("//a[contains(@href, 'obl%3A%C3%A0&supersense=animal')]/@href")
        assert not [address for address in typed_links if f"sense={steals}&" in address]
        send(web, form("link"), other=f"{flies} subj", unlink="yes")
    assert lexicon.sql("SELECT * FROM alternation") == []
