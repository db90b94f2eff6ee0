"""Outside dictionaries on a small real lexicon. The dictionary is model-written."""

import csv
import io

import pytest
from curating import column, dump, lexicon, members, senses  # noqa: F401
from serving import Visitor, serving, texts
from typer.testing import CliRunner

from lexbuild import LexbuildError, Lexicon
from lexbuild.cli import make_app
from lexbuild.curation import changes as c
from lexbuild.methods.encoding.encoder import Encoder

# ruff: noqa: F811

STEAL = "Dérober une somme ou un objet à son propriétaire."
FLY = "Se déplacer dans l'air avec des ailes."
HEADER = "lemma\tid\tgloss\texamples\tframes\n"
STEALING = (
    f"VOLER 2\tsteal\t{STEAL}\tOn lui a volé son portefeuille. | Il vole de l'argent.\tsubj+obj\n"
)
FLYING = f"voler 1\tfly\t{FLY}\tL'oiseau vole dans le ciel. | L'avion vole bas.\tsubj+(obl:*)\n"
OTHERS = (
    "voler 1\tsign\tSigner un contrat chez le notaire.\t\tsubj+refl+ccomp\n"
    "s'évanouir\tfaint\tPerdre connaissance.\t\t\n"
)


@pytest.fixture
def table(tmp_path):
    def write(rows=STEALING + FLYING + OTHERS):
        (tmp_path / "petit.tsv").write_text(HEADER + rows, encoding="utf-8")
        return tmp_path / "petit.tsv"

    return write


@pytest.fixture
def linked(lexicon, table):
    lexicon.dictionaries.add(table(), "petit", title="Le Petit", licence="CC BY")
    return lexicon


def sense_with(lexicon, frames):
    """The sense that has most of the lines whose frame is like this."""
    query = """SELECT sense_id FROM concordance WHERE lemma = 'voler' AND frame LIKE %s
               GROUP BY sense_id ORDER BY count(*) DESC"""
    return column(lexicon, query, frames)[0]


def theft(lexicon):
    return sense_with(lexicon, "subj+obj%")


def flight(lexicon):
    return sense_with(lexicon, "subj")


def links(lexicon, sense, **options):
    query = "SELECT outside_id FROM sense_link WHERE sense_id = %s ORDER BY rank"
    return column(lexicon, query, sense, **options)


def gaps(lexicon, kind):
    return lexicon.dictionaries.compare("petit", kind)


def test_a_dictionary_changes_no_sense_and_is_compared_both_ways(lexicon, table):
    before = dump(lexicon)
    added = lexicon.dictionaries.add(table(), "petit").dictionary
    assert (added.verbs, added.senses, dump(lexicon)) == (2, 4, before)
    assert links(lexicon, theft(lexicon))[0] == "steal"
    assert links(lexicon, flight(lexicon))[0] == "fly"
    assert "porter" in [gap.lemma for gap in gaps(lexicon, "missing verb")]
    assert [gap.lemma for gap in gaps(lexicon, "unattested verb")] == ["évanouir"]
    assert [gap.outside_id for gap in gaps(lexicon, "unattested sense")] == ["sign"]
    assert [gap.description for gap in gaps(lexicon, "unattested frame")] == ["subj+refl+ccomp"]
    missing_frames = {gap.description: gap for gap in gaps(lexicon, "missing frame")}
    assert missing_frames["subj+obj+obl:à"].examples and "subj+obj" not in missing_frames

    with pytest.raises(LexbuildError, match="already"):
        lexicon.dictionaries.add(table(), "petit")
    lexicon.dictionaries.add(table(FLYING), "petit", replace=True)
    missing = {gap.sense_id: gap for gap in gaps(lexicon, "missing sense")}
    assert missing[theft(lexicon)].examples and flight(lexicon) not in missing
    assert not links(lexicon, theft(lexicon))


def test_links_follow_decisions_and_builds_and_nothing_is_encoded_again(linked, monkeypatch):
    monkeypatch.setattr(Encoder, "encode", lambda *_: pytest.fail("something was encoded"))
    stealing, flying = theft(linked), flight(linked)
    added = c.AddSense("voler", occurrences=members(linked, flying))
    [new] = linked.decide(added).new_senses
    assert links(linked, new)[0] == "fly" and not links(linked, flying)
    linked.undo()

    linked.decide(c.RefuseLink(stealing, "petit"), c.ConfirmLink(flying, "petit", "sign"))
    linked.release("first")
    linked.build(keep_vectors_days=0)
    linked.build()
    assert "steal" not in links(linked, stealing)
    assert stealing in [gap.sense_id for gap in gaps(linked, "missing sense")]
    assert linked.sql("SELECT sense_id, outside_id FROM sense_link WHERE confirmed") == [
        {"sense_id": flying, "outside_id": "sign"}
    ]

    linked.undo()
    assert links(linked, stealing)[0] == "steal"
    assert [found.old for found in linked.diff("first") if found.what == "dictionary"] == [
        "petit: sign"
    ]
    linked.dictionaries.remove("petit")
    assert not linked.sql("TABLE sense_link")
    assert links(linked, flying, release="first") == ["sign"]


def test_a_gloss_is_exported_only_once_adopted_and_then_with_its_credit(linked, tmp_path):
    linked.decide(c.ConfirmLink(theft(linked), "petit", adopt=True))
    for format in ("tsv", "jsonld", "lmf", "tei", "wn-lmf", "html"):
        linked.export(format, tmp_path / format)
        files = [tmp_path / format, *(tmp_path / format).rglob("*")]
        text = "".join(file.read_text(encoding="utf-8") for file in files if file.is_file())
        assert STEAL in text and "Le Petit (CC BY)" in text, format
        assert "avec des ailes" not in text, format

    # Our own exports come back in.
    original = senses(linked)[theft(linked)]
    for format in ("lmf", "tei", "wn-lmf"):
        assert not linked.dictionaries.add(tmp_path / format, format).bad_rows
        returned = [one for one in linked.dictionaries.senses("voler")[format] if one.gloss]
        assert [(one.gloss, one.credit) for one in returned] == [(STEAL, "Le Petit (CC BY)")]
        assert set(returned[0].frames) == {frame.frame for frame in original.frames}, format
        assert original.frames[0].examples[0].sentence in returned[0].examples, format


def test_a_credit_stays_with_its_own_gloss(linked):
    stealing, flying = theft(linked), flight(linked)
    linked.decide(c.ConfirmLink(stealing, "petit", adopt=True))
    linked.decide(c.EditSense(stealing, gloss="Dérober une somme ou un bien à son propriétaire."))
    assert senses(linked)[stealing].gloss_source == "Le Petit (CC BY)"
    linked.decide(c.EditSense(stealing, gloss="Chiper, faucher."))
    assert senses(linked)[stealing].gloss_source is None

    linked.decide(c.ConfirmLink(flying, "petit", adopt=True), c.MergeSenses(stealing, [flying]))
    merged = senses(linked)[stealing]
    assert merged.gloss_source is None and "Le Petit" in merged.note
    assert links(linked, stealing) == ["steal", "fly"]


def test_a_restored_lexicon_keeps_its_links(linked, databases, tmp_path):
    linked.backup(tmp_path / "backup.zip")
    restored = Lexicon(tmp_path / "restored", databases.create())
    restored.restore(tmp_path / "backup.zip")
    flying = flight(restored)
    restored.decide(c.RefuseLink(flying, "petit", every_sense=True))
    assert links(restored, theft(restored))[0] == "steal" and not links(restored, flying)


def test_an_untuned_encoder_links_by_frames_alone(lexicon, table):
    with lexicon.database.engine.begin() as connection:
        connection.exec_driver_sql(
            "UPDATE lexbuild.build SET encoder = replace(encoder, 'lexbuild', 'another')"
        )
    rows = "voler\tsteal\tDérober.\t\tsubj+obj+(obl:à)\nporter\t1\tSoutenir.\t\t\n"
    lexicon.dictionaries.add(table(rows), "petit")
    assert links(lexicon, theft(lexicon)) == ["steal"]
    assert not lexicon.dictionaries.links("porter")
    assert "porter" not in [gap.lemma for gap in gaps(lexicon, "missing sense")]
    assert "not built with the default encoder" in lexicon.dictionaries.why_unlinked("petit")


def test_commands_and_pages_suggest_adopt_and_compare(linked, monkeypatch):
    monkeypatch.setattr("lexbuild.cli.options.Lexicon", lambda quiet: linked)

    def run(*arguments):
        return CliRunner().invoke(make_app(), map(str, arguments), catch_exceptions=False).stdout

    assert "petit steal (suggested" in run("show", "voler")
    assert "Unattested verbs: 1\n  évanouir" in run("dictionary", "compare", "petit")
    assert "Le Petit" in run("dictionary", "list")

    with serving(linked) as address:
        visitor = Visitor(address)
        page = visitor.page("/verb/voler")
        [form] = page.xpath(f"//*[@id='sense-{theft(linked)}']//form[.//*[@data-key='d']]")
        assert texts(form, ".//*[@class='suggestion']") == [STEAL]
        visitor.submit("/decide/dictionary_link", **dict(form.form_values()), verdict="adopt")
        assert senses(linked)[theft(linked)].gloss == STEAL

        page = visitor.page("/dictionaries/compare", name="petit", kind="unattested sense")
        assert texts(page, "//td/*[@class='suggestion']") == ["Signer un contrat chez le notaire."]
        download = visitor.get("/dictionaries/download", params={"name": "petit"})
    rows = list(csv.DictReader(io.StringIO(download.content.decode("utf-8-sig"))))
    assert len(rows) == len(linked.dictionaries.compare("petit"))


def test_an_import_takes_frames_and_leaves_alone_the_usage_that_fits_no_sense(lexicon, table):
    flown, stealing = set(members(lexicon, flight(lexicon))), theft(lexicon)
    stolen = members(lexicon, stealing)
    rows = f"voler\tfly\t{FLY}\t\tsubj | subj+(obl:de/obl:vers)\n"
    [imported] = lexicon.import_dictionary(table(rows), credit="Le Petit").new_senses
    sense = senses(lexicon)[imported]
    assert {frame.frame for frame in sense.frames} == {"subj", "subj+obl:de", "subj+obl:vers"}
    assert sense.gloss_source == "Le Petit"
    lexicon.build()
    assert flown <= set(members(lexicon, imported))
    assert members(lexicon, stealing) == stolen
    assert not lexicon.import_dictionary(table(rows), credit="Le Petit").decisions


def test_a_bad_row_is_reported_and_the_rest_is_previewed(empty, table):
    file = table("voler\t1\tDérober.\tIl pleut. | Il vole un sac.\t\nvoler\t\tSans id.\t\t\n")
    previewed = empty.import_dictionary(file, preview=True)
    assert [type(one.change) for one in previewed.decisions] == [c.AddSense, c.WriteExample]
    assert [row.place for row in previewed.left_out] == ["line 3", "line 2"]
    assert "no form of voler" in previewed.left_out[1].cause
    with pytest.raises(LexbuildError, match=r"(?s)line 3: .*Nothing was imported"):
        empty.import_dictionary(file)
    assert not empty.sql("TABLE history")
    assert len(empty.import_dictionary(file, skip_bad_rows=True).decisions) == 2
