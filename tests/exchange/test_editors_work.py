"""What editors add to an entry reaches every export, or the export says that it does not."""

import csv
import re

import pytest
import rdflib
import wn
from conftest import SHARED, needs_shared
from curating import column, copy_of, members, senses
from export_checks import CHECKS
from lxml import etree, html
from openpyxl import load_workbook

from lexbuild import LexbuildError
from lexbuild.curation import changes as c

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")

FIELDS = '[fields.origin]\ntitle = "Étym."\n[fields.aspect]\nvalues = ["état", "activité"]'
LEMMAS = ["voler", "porter", "oiseau"]
TEI = {"t": "http://www.tei-c.org/ns/1.0"}


class Edited:
    """The demo with work on voler: a head over a sub-sense, which refers to two other verbs."""

    def __init__(self, lexicon):
        self.lexicon = lexicon
        lexicon.home.settings_file.write_text(FIELDS)
        self.sub = next(iter(senses(lexicon)))
        self.inside = next(iter(senses(lexicon, "porter")))
        self.outside = next(iter(senses(lexicon, "tirer")))
        self.pinned = members(lexicon, self.sub)[0]
        [self.head] = lexicon.decide(c.AddSense("voler", gloss="Aller <vite>.")).new_senses
        lexicon.decide(
            c.NestSense(self.sub, self.head),
            c.OrderSenses([self.head]),
            c.OrderSenses([self.inside]),
            c.EditSense(self.sub, status="approved", registers=["fam."], domains=["aéro."]),
            c.EditSense(self.sub, translations={"en": ["fly", "soar, up"]}),
            c.EditSense(self.sub, fields={"origin": "volare & co", "aspect": ["activité"]}),
            c.EditFrame(self.sub, "subj+obl:malgré", accepted=True, pattern="ça vole malgré tout"),
            c.AddReference(self.sub, self.inside, "antonym"),
            c.AddReference(self.sub, self.outside, "synonym"),
            c.PinExample(self.pinned),
            c.GlossNoun("oiseau", "animal", "Bête à plumes."),
        )

    def export(self, format, path, **filters):
        return self.lexicon.export(format, path, lemmas=LEMMAS, **filters).path


@pytest.fixture(scope="module")
def edited(demo, databases, tmp_path_factory):
    return Edited(copy_of(demo, databases, tmp_path_factory.mktemp("edited")))


def words(element):
    return " ".join(element.text_content().split())


def rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, dialect="excel-tab"))


@needs_shared
@pytest.mark.parametrize("format", CHECKS)
def test_an_edited_entry_exports_validly(edited, format, tmp_path):
    options = {"lines": True} if format == "tsv" else {}
    path = edited.export(format, tmp_path / "out", **options)
    assert CHECKS[format](path, SHARED / "schemas") == []


def test_the_tables_have_all_of_it(edited, tmp_path):
    tables = edited.export("tsv", tmp_path, lines=True)
    [sense] = [row for row in rows(tables / "senses.tsv") if row["sense_id"] == str(edited.sub)]
    assert (sense["number"], sense["parent_id"]) == ("1a", str(edited.head))
    assert (sense["translation.en"], sense["field.aspect"]) == ("fly; soar, up", "activité")
    references = [
        (row["kind"], row["target_lemma"]) for row in rows(tables / "cross_references.tsv")
    ]
    assert references == [("synonym", "tirer"), ("antonym", "porter")]
    assert [row["gloss"] for row in rows(tables / "noun_glosses.tsv")] == ["Bête à plumes."]

    examples = {row["occurrence_id"]: row for row in rows(tables / "examples.tsv")}
    assert [line for line, row in examples.items() if row["pinned"] == "true"] == [edited.pinned]
    objects = [row["text"] for row in rows(tables / "arguments.tsv") if row["slot"] == "obj"]
    fillers = column(edited.lexicon, "SELECT filler FROM slot_filler WHERE lemma = 'porter'")
    assert any(filler in text for text in objects for filler in fillers)
    query = "SELECT occurrence_id FROM concordance WHERE lemma = ANY(%s) AND sense_id IS NOT NULL"
    lines = rows(tables / "lines.tsv")
    assert {row["occurrence_id"] for row in lines} == set(column(edited.lexicon, query, LEMMAS))


def test_the_lines_quote_nothing_that_may_not_be_quoted(edited, tmp_path):
    tables = edited.export("tsv", tmp_path, lines=True, unquoted_corpora=["demo"])
    assert {row["sentence"] for row in rows(tables / "lines.tsv")} == {""}
    assert rows(tables / "arguments.tsv") == []
    with pytest.raises(LexbuildError, match="Only the format tsv"):
        edited.export("tei", tmp_path / "out.xml", lines=True)


def test_lmf_and_tei_nest_senses_and_link_them(edited, tmp_path):
    lmf = etree.parse(edited.export("lmf", tmp_path / "lmf.xml"))
    [sense] = lmf.xpath(f"//Sense[@id='sense-{edited.head}']/Sense")
    assert sense.xpath("SenseRelation/@targets") == [f"sense-{edited.inside}"]
    assert sense.xpath("feat[@att='reference.synonym']/@val") == ["tirer 1"]
    assert sense.xpath("Equivalent/feat[@att='writtenForm']/@val") == ["fly", "soar, up"]
    assert sense.xpath("feat[@att='field.origin']/@val") == ["volare & co"]
    assert lmf.xpath("//Definition/feat[@val='Bête à plumes.']")

    tei = etree.parse(edited.export("tei", tmp_path / "tei.xml"))
    [sense] = tei.xpath("//t:sense[@n='1']/t:sense[@n='1a']", namespaces=TEI)
    for path, expected in {
        "t:xr[@type='antonymy']/t:ref/@target": [f"#sense-{edited.inside}"],
        "t:xr[@type='synonymy']/t:ref[not(@target)]/text()": ["tirer"],
        "t:cit[@xml:lang='en']//t:orth/text()": ["fly", "soar, up"],
        "t:note[@type='field.aspect']/text()": ["activité"],
        ".//t:cit[@subtype='pinned']//t:idno/text()": [edited.pinned],
        "//t:sense[@xml:id='noun-oiseau.sense.animal']/t:def/text()": ["Bête à plumes."],
    }.items():
        assert sense.xpath(path, namespaces=TEI) == expected


def test_linked_data_has_all_of_it(edited, tmp_path):
    path = edited.lexicon.export("jsonld", tmp_path / "out", lemmas=["voler"]).path
    query = """SELECT ?parent ?antonym ?word ?origin {
        ?sense lb:number "1a"; lb:subSenseOf/lb:sense_id ?parent; lexinfo:antonym ?antonym;
               lb:translation ?word; lb:fields [rdfs:label "origin"; lb:text ?origin]
        FILTER (?word = "fly"@en) }"""
    [row] = rdflib.Graph().parse(path, format="json-ld").query(query)
    assert (row.parent.value, row.origin.value) == (edited.head, "volare & co")
    assert row.antonym.endswith(f"#sense-{edited.inside}")


def test_a_wordnet_has_what_it_can_hold_and_names_the_rest(edited, tmp_path, monkeypatch):
    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    wn.add(edited.export("wn-lmf", tmp_path / "out.xml"), progress_handler=None)
    wordnet = wn.Wordnet("lexbuild")
    sense = wordnet.sense(f"lexbuild-sense-{edited.sub}")
    about = sense.metadata()
    assert sense.synset().definition() is None, "a label is no definition"
    assert (about["type"], about["subject"]) == ("fam.", "aéro.")
    assert "ça vole malgré tout" in about["description"]
    for text in ("in en: fly; soar, up", "origin: volare & co", "synonym: tirer 1"):
        assert text in about["note"]
    [antonym] = sense.get_related("antonym")
    assert antonym.get_related("antonym") == [sense]
    assert [one.synset().definition() for one in sense.get_related("other")] == ["Aller <vite>."]
    assert "no place for slots" in wordnet.lexicons()[0].metadata()["description"]


def test_approved_senses_are_numbered_among_themselves(edited, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(edited.lexicon, "quiet", False)
    tables = edited.export("tsv", tmp_path, approved_only=True)
    [sense] = rows(tables / "senses.tsv")
    assert (sense["number"], sense["parent_id"]) == ("1", "")
    assert rows(tables / "cross_references.tsv") == []
    assert "not approved were left out: 2" in capsys.readouterr().err


def test_the_pages_of_evidence_have_all_of_it(edited, tmp_path):
    page = html.parse(edited.export("html", tmp_path / "all.html"))
    text = page.xpath(f"string(//*[@id='sense-{edited.sub}'])")
    for part in ("1a.", "Étym.: volare & co", "fly; soar, up", "porter 1", "tirer 1"):
        assert part in text


def test_the_dictionary_layout_has_all_of_it_and_no_figures(edited, tmp_path):
    site = edited.export("html", tmp_path / "site", layout="dictionary")
    assert CHECKS["html"](site) == []
    page = html.parse(site / "v.html")
    head, sub = page.xpath("//article/p")[:2]
    assert words(head) == "1 Aller <vite>. draft"
    assert words(sub).startswith("a aéro. fam. ")
    assert words(sub).endswith(
        "Étym. volare & co aspect activité en fly; soar, up syn. tirer 1 ant. porter 1 ✓"
    )
    first, *others = [words(pattern) for pattern in sub.find_class("construction")]
    assert re.match("(qqn|qqch).* vole", first) and "ça vole malgré tout" in others
    [sentence] = column(edited.lexicon, "SELECT sentence FROM example WHERE pinned")
    assert [words(example) for example in sub.find_class("example")] == [" ".join(sentence.split())]
    assert sub.xpath(".//a/@href") == [f"p.html#sense-{edited.inside}"]
    text = words(page.find(".//main"))
    assert not re.search(r"%|subj\+|\[", text)
    assert senses(edited.lexicon)[edited.sub].label not in text
    assert "Bête à plumes." in words(html.parse(site / "o.html").find(".//article"))


def test_a_dictionary_of_approved_senses_has_no_marks(edited, tmp_path):
    path = edited.export("html", tmp_path / "all.html", layout="dictionary", approved_only=True)
    [sense] = html.parse(path).xpath("//article/p")
    assert words(sense).startswith("1 aéro.") and not sense.find_class("state")
    with pytest.raises(LexbuildError, match="is for the format html"):
        edited.export("tei", tmp_path / "out.xml", layout="dictionary")


def test_translations_and_own_fields_come_back_from_a_workbook(demo_copy, tmp_path):
    demo_copy.home.settings_file.write_text(FIELDS)
    sense = next(iter(senses(demo_copy)))
    demo_copy.decide(c.EditSense(sense, translations={"en": ["fly"]}, fields={"origin": "?"}))
    path = demo_copy.export("xlsx", tmp_path / "senses.xlsx", lemmas=["voler"]).path
    assert demo_copy.import_senses(path) == []

    def edit(**cells):
        book = load_workbook(path)
        sheet = book["senses"]
        for name, text in cells.items():
            header = [cell.value for cell in sheet[1]]
            place = header.index(name) + 1 if name in header else len(header) + 1
            sheet.cell(1, place, name)
            sheet.cell(2, place).value = text
        book.save(path)

    edit(**{"translation.en": None, "Translation.DE": "fliegen; eilen", "field.aspect": "procès"})
    with pytest.raises(LexbuildError, match="Row 2: A value of aspect must be one of"):
        demo_copy.import_senses(path)
    edit(**{"field.aspect": "état, activité"})
    demo_copy.decide(c.EditSense(sense, translations={"it": ["volare"]}), author="Bo")
    demo_copy.import_senses(path)
    imported = senses(demo_copy)[sense]
    assert imported.translations == {"de": ["fliegen", "eilen"], "it": ["volare"]}
    assert imported.fields == {"origin": "?", "aspect": ["état", "activité"]}
