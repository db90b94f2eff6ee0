"""Idioms are subentries: they take their lines, and are edited like senses."""

import csv

import pytest
from conftest import SHARED, needs_shared
from curating import column, copy_of, dump, lexicon, lines, members, senses
from export_checks import CHECKS
from lxml import etree, html

from lexbuild import LexbuildError
from lexbuild.curation import changes as c
from lexbuild.curation.conflicts import Conflict

__all__ = ["lexicon"]

ROBE = "porter une robe"
WITH_ROBE = """SELECT occurrence_id FROM concordance WHERE lemma = 'porter' AND pos = 'VERB'
               AND left_context || right_context ~ '\\mrobes?\\M' ORDER BY 1"""


def add_robe(lexicon, **options):
    return lexicon.decide(c.AddIdiom("porter", ROBE, gloss="Plaider."), **options).new_senses[0]


def frequency_of(lexicon, frame):
    query = "SELECT frequency FROM verb_frame WHERE lemma = 'porter' AND frame = %s"
    return column(lexicon, query, frame)[0]


def labels_of_verb(lexicon, words):
    conllu = "".join(
        f"{number}\t{form}\t{lemma}\t{pos}\t_\t_\t{head}\t{relation}\t_\t_\n"
        for number, (form, lemma, pos, head, relation) in enumerate(
            (word.split("/") for word in words.split()), 1
        )
    )
    [tagged] = lexicon.tag(conllu + "\n")
    return next(line for line in tagged.conllu.splitlines() if "\tVERB\t" in line)


def test_an_added_idiom_takes_its_lines_out_of_the_plain_senses_until_it_is_undone(lexicon):
    before, transitive = dump(lexicon), frequency_of(lexicon, "subj+obj")
    wanted = column(lexicon, WITH_ROBE)
    idiom = add_robe(lexicon)
    assert len(wanted) >= 3 and members(lexicon, idiom, "porter") == wanted
    found = senses(lexicon, "porter")
    assert list(found)[-1] == idiom and sum(one.share for one in found.values()) == pytest.approx(1)
    assert (found[idiom].form, found[idiom].number, found[idiom].status) == (ROBE, "◆", "added")
    assert {(frame.frame, frame.idiom) for frame in found[idiom].frames} == {("subj", ROBE)}
    assert frequency_of(lexicon, "subj+obj") == transitive - len(wanted)
    assert lexicon.sql("SELECT idiom, frequency, sense_id, gloss FROM idiom") == [
        {"idiom": ROBE, "frequency": len(wanted), "sense_id": idiom, "gloss": "Plaider."}
    ]
    fillers = "SELECT filler FROM slot_filler WHERE lemma = 'porter'"
    assert "robe" not in column(lexicon, fillers)

    new = "Ils/il/PRON/2/nsubj portent/porter/VERB/0/root des/un/DET/4/det robes/robe/NOUN/2/obj"
    assert f"Sense={idiom}" in labels_of_verb(lexicon, new)
    assert f"Sense={idiom}" not in labels_of_verb(lexicon, new.replace("robe", "jupe"))
    lexicon.undo()
    assert dump(lexicon) == before


def test_an_idiom_has_lines_outside_the_sample_in_every_build_and_release(lexicon):
    wanted = column(lexicon, WITH_ROBE)
    idiom = add_robe(lexicon)
    lexicon.build(headwords=["porter"], headwords_only=True, headword_sample=5, max_loss=1)
    assert None in lines(lexicon, "porter").values()
    assert members(lexicon, idiom, "porter") == wanted
    lexicon.assign_senses("porter")
    assert members(lexicon, idiom, "porter") == wanted, "no line joins for being like these"
    lexicon.release("one")
    lexicon.decide(c.EditIdiom("porter", ROBE, form="porter une robe noire"))
    assert 0 < len(members(lexicon, idiom, "porter")) < len(wanted)
    assert column(lexicon, "SELECT frequency FROM idiom", release="one") == [len(wanted)]
    renamed = [(one.old, one.new) for one in lexicon.diff("one") if one.what == "idiom"]
    assert renamed == [(ROBE, "porter une robe noire")]


def test_an_editor_moves_lines_into_an_idiom_and_out_of_it(lexicon):
    false, *_ = wanted = column(lexicon, WITH_ROBE)
    plain = lines(lexicon, "porter")[false]
    lexicon.decide(c.SplitSense(plain))
    idiom = add_robe(lexicon)
    assert members(lexicon, idiom, "porter") == wanted, "a split by tree has judged none of them"
    missed = members(lexicon, plain, "porter")[0]
    lexicon.decide(c.MoveOccurrences(plain, [false]), c.MoveOccurrences(idiom, [missed]))
    query = "SELECT occurrence_id FROM concordance WHERE idiom = %s"
    assert set(column(lexicon, query, ROBE)) == {missed, *wanted[1:]}
    assert set(members(lexicon, idiom, "porter")) == {missed, *wanted[1:]}


def test_what_cannot_be_done_to_an_idiom_is_refused(lexicon):
    idiom = add_robe(lexicon, author="Ana")
    plain = next(iter(senses(lexicon, "porter")))
    for change, reason in [
        (c.AddIdiom("porter", "Porter une robe"), "already"),
        (c.AddIdiom("xyzzer", "xyzzer bas"), "no verb"),
        (c.AddIdiom("porter", "porter " + "x" * 200), "at most"),
        (c.EditIdiom("porter", "porter beau", gloss="x"), "has no idiom"),
        (c.EditIdiom("porter", ROBE, kind="proverb"), "must be one of"),
        (c.SplitSense(idiom), "cannot be split"),
        (c.NestSense(idiom, plain), "cannot be nested"),
    ]:
        with pytest.raises(LexbuildError, match=reason):
            lexicon.decide(change, author="Ana")
    with pytest.raises(Conflict):
        lexicon.decide(c.EditIdiom("porter", ROBE, gloss="Autre."), author="Bo")
    undo = lexicon.undo(author="Ana").decisions[0].id
    add_robe(lexicon)
    with pytest.raises(LexbuildError, match="already"):
        lexicon.undo(undo)


def test_an_induced_idiom_is_renamed_defined_approved_and_rejected(demo_copy):
    query = "SELECT * FROM idiom ORDER BY frequency DESC, idiom"
    induced = demo_copy.sql(query)[0]
    lemma, form = induced["lemma"], induced["idiom"]
    assert (induced["status"], induced["sense_id"]) == ("induced", None)
    before = dump(demo_copy)
    query = "SELECT occurrence_id, frame FROM concordance WHERE idiom = %s"
    frames = dict(map(dict.values, demo_copy.sql(query, [form])))

    renamed = f"{form} (souvent)"
    edit = c.EditIdiom(lemma, form, form=renamed, gloss="Sens.", status="approved")
    [idiom] = demo_copy.decide(edit).new_senses
    assert frames.keys() <= set(members(demo_copy, idiom, lemma))
    assert not demo_copy.sql(query, [form]) and len(demo_copy.sql(query, [renamed])) >= len(frames)
    [subentry] = [one for one in demo_copy.verbs.idioms(lemma) if one.form.startswith(form)]
    assert (subentry.form, subentry.kind) == (renamed, induced["kind"])
    assert (subentry.sense.gloss, subentry.sense.status) == ("Sens.", "approved")
    assert sum(frame.frequency for frame in subentry.frames) >= induced["frequency"]

    demo_copy.decide(c.EditIdiom(lemma, renamed, status="rejected"))
    query = "SELECT frame, idiom, sense_id FROM concordance WHERE occurrence_id = ANY(%s)"
    given_back = demo_copy.sql(query, [list(frames)])
    assert all(row["idiom"] is None and row["sense_id"] != idiom for row in given_back)
    assert not {form, renamed} & set(column(demo_copy, "SELECT idiom FROM idiom_frame"))
    demo_copy.undo()
    demo_copy.undo()
    assert dump(demo_copy) == before


@pytest.fixture(scope="module")
def with_idiom(demo, databases, tmp_path_factory):
    lexicon = copy_of(demo, databases, tmp_path_factory.mktemp("idiom"))
    add_robe(lexicon)
    return lexicon


@pytest.mark.parametrize(
    ("format", "path"),
    [
        ("tei", f"//*[@type='relatedEntry'][*/*='{ROBE}']/*/*[local-name()='def']/text()"),
        ("lmf", f"//Sense[feat/@val='{ROBE}'][feat/@att='idiom_kind']/Definition/feat/@val"),
        (
            "wn-lmf",
            f"//Synset[@id=//*[Lemma/@writtenForm='{ROBE}']/Sense/@synset]/Definition/text()",
        ),
    ],
)
def test_an_idiom_is_exported_with_its_gloss(with_idiom, tmp_path, format, path):
    exported = with_idiom.export(format, tmp_path / "out.xml", lemmas=["porter"]).path
    assert etree.parse(exported).xpath(path) == ["Plaider."]


def test_an_idiom_prints_once_as_a_subentry(with_idiom, tmp_path):
    options = {"lemmas": ["porter"], "layout": "dictionary"}
    page = html.parse(with_idiom.export("html", tmp_path / "out.html", **options).path)
    [subentry] = page.xpath("//p[@class='subentry']")
    assert " ".join(subentry.text_content().split()).startswith(
        f"◆ {ROBE} Plaider. qqn porte une robe"
    )


def test_the_table_of_senses_tells_idioms_from_plain_senses(with_idiom, tmp_path):
    folder = with_idiom.export("tsv", tmp_path / "tables", lemmas=["porter"]).path
    with (folder / "senses.tsv").open(newline="", encoding="utf-8") as file:
        idioms = [row for row in csv.DictReader(file, dialect="excel-tab") if row["idiom_kind"]]
    assert [(row["form"], row["gloss"]) for row in idioms] == [(ROBE, "Plaider.")]


@needs_shared
@pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")
@pytest.mark.parametrize("format", ["tei", "lmf", "wn-lmf", "jsonld"])
def test_an_export_with_an_idiom_is_valid(with_idiom, tmp_path, format):
    exported = with_idiom.export(format, tmp_path / "out", lemmas=["porter"]).path
    assert ROBE in exported.read_text(encoding="utf-8")
    CHECKS[format](exported, SHARED / "schemas")
