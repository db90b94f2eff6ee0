"""Other people's tools accept each format, and read from it what SQL says."""

import json
import re
from collections import Counter

import awkward
import pandas as pd
import pytest
import rdflib
import wn
from conftest import SHARED, needs_shared
from export_checks import CHECKS, check_html, check_shapes
from lxml import etree, html

from lexbuild import LexbuildError, Lexicon
from lexbuild.exchange import FORMATS
from lexbuild.store.schema import resource

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")

SCHEMAS = SHARED / "schemas"
# What is compared, as columns of a view. The tables of the TSV have the same columns.
FACTS = {
    "entry": ("entries", "lemma pos frequency documents"),
    "noun_signature": ("noun_signatures", "lemma ani nat man inf dyn sta outside"),
    "verb_sense": ("senses", "sense_id lemma rank label gloss status share sample_size"),
    "sense_frame": ("frames", "sense_id frame idiom frequency share"),
    "slot_type": ("slot_types", "sense_id frame idiom slot supersense share"),
    "slot_filler": ("slot_fillers", "sense_id frame idiom slot filler frequency log_dice"),
    "example": ("examples", "sense_id frame idiom sentence corpus document occurrence_id"),
    "noun_example": ("noun_examples", "lemma supersense sentence corpus document"),
}


@pytest.fixture(scope="module")
def lexicon(databases, tmp_path_factory):
    return awkward.fill(Lexicon(tmp_path_factory.mktemp("awkward"), databases.create()))


def comparable(rows, clean=str):
    def cell(value):
        return f"{value:.9g}" if isinstance(value, int | float) else clean(value or "")

    return Counter(tuple(map(cell, row)) for row in rows)


def from_sql(lexicon, view):
    columns = FACTS[view][1].split()
    wanted = "sense_id IN (SELECT sense_id FROM verb_sense WHERE status <> 'rejected')"
    query = f"SELECT {', '.join(columns)} FROM {view}" + f" WHERE {wanted}" * (
        "sense_id" in columns
    )
    return [row.values() for row in lexicon.sql(query)]


def from_tsv(path):
    for view, (table, columns) in FACTS.items():
        options = {"keep_default_na": False, "na_values": [""]}
        rows = pd.read_csv(path / f"{table}.tsv", sep="\t", **options)[columns.split()]
        rows = rows.replace(r"^'(?='*[=+\-@\t\r\n])", "", regex=True)
        yield view, rows.astype(object).where(rows.notna(), None).to_numpy().tolist()


_OF_ENTRY = "?entry ontolex:canonicalForm/ontolex:writtenRep ?lemma ."
_OF_FRAME = """?sense lb:sense_id ?sense_id; lb:hasFrame ?f . ?f lb:frame ?frame .
               OPTIONAL { ?f lb:idiom ?idiom }"""
_OF_SLOT = f"{_OF_FRAME} ?f synsem:synArg ?argument . ?argument lb:slot ?slot;"
_QUOTED = "?a rdf:value ?sentence; frac:observedIn/rdfs:label ?corpus; lb:document ?document"
SPARQL = {
    "entry": f"""?lexicon lime:entry ?entry . {_OF_ENTRY} ?entry lexinfo:partOfSpeech ?part;
        frac:frequency/rdf:value ?frequency; lb:documents ?documents .
        BIND (UCASE(STRAFTER(STR(?part), "#")) AS ?pos)""",
    "noun_signature": f"""{_OF_ENTRY} ?entry lb:ani ?ani; lb:nat ?nat; lb:man ?man; lb:inf ?inf;
        lb:dyn ?dyn; lb:sta ?sta OPTIONAL {{ ?entry lb:outside ?outside }}""",
    "verb_sense": f"""{_OF_ENTRY} ?entry ontolex:sense ?s . ?s lb:sense_id ?sense_id; lb:rank ?rank;
        rdfs:label ?label; lb:status ?status; lb:share ?share; lb:sample_size ?sample_size
        OPTIONAL {{ ?s skos:definition ?gloss }}""",
    "sense_frame": f"{_OF_FRAME} ?f lb:frequency ?frequency; lb:share ?share",
    "slot_type": f"""{_OF_SLOT}
        lb:supersenses [lb:supersense/rdfs:label ?supersense; lb:share ?share]""",
    "slot_filler": f"""{_OF_SLOT}
        lb:fillers [lb:lemma ?filler; lb:frequency ?frequency; lb:log_dice ?log_dice]""",
    "example": f"""?s lb:sense_id ?sense_id; frac:attestation ?a .
        {_QUOTED}; lb:occurrence_id ?occurrence_id .
        OPTIONAL {{ ?a lb:illustrates ?f . ?f lb:frame ?frame
                    OPTIONAL {{ ?f lb:idiom ?idiom }} }}""",
    "noun_example": f"""{_OF_ENTRY} ?entry lexinfo:partOfSpeech lexinfo:noun; ontolex:sense ?s .
        ?s ontolex:reference/rdfs:label ?supersense; frac:attestation ?a . {_QUOTED}""",
}


def from_jsonld(path):
    graph = rdflib.Graph().parse(path, format="json-ld")
    for view, pattern in SPARQL.items():
        rows = graph.query(f"SELECT ?{' ?'.join(FACTS[view][1].split())} {{ {pattern} }}")
        yield view, [[None if term is None else term.toPython() for term in row] for row in rows]


def from_lmf(path):
    rows = {view: [] for view in FACTS}
    for view, values in lmf_records(etree.parse(path)):
        rows[view].append([values.get(column) for column in FACTS[view][1].split()])
    return rows.items()


def feats(node):
    def value(text):
        return float(text) if re.fullmatch(r"-?[\d.]+(e-\d+)?", text) else text

    return {feat.get("att"): value(feat.get("val")) for feat in node.findall("feat")}


def under(prefix, values):
    return {key.removeprefix(prefix): values[key] for key in values if key.startswith(prefix)}


def lmf_records(tree):
    by_id = {node.get("id"): node for node in tree.iterfind(".//*[@id]")}
    for entry in tree.iter("LexicalEntry"):
        about = feats(entry)
        word = {"lemma": feats(entry.find("Lemma"))["writtenForm"]}
        yield "entry", about | word | {"pos": about["partOfSpeech"].upper()}
        if signature := under("signature.", about):
            yield "noun_signature", word | signature
        frames = {}
        for behaviour in entry.iterfind("SyntacticBehaviour[@senses]"):
            frame = feats(by_id[behaviour.get("senses")]) | feats(behaviour)
            frames[behaviour.get("subcategorizationFrames")] = frame
            yield "sense_frame", frame
        for sense in entry.iter("Sense"):
            if is_verb := about["partOfSpeech"] == "verb":
                gloss = sense.xpath("string(Definition/feat[@att='text']/@val)")
                yield "verb_sense", word | feats(sense) | {"gloss": gloss}
            for example in map(feats, sense.iter("SenseExample")):
                frame = frames.get(example.get("subcategorizationFrame"), feats(sense))
                quoted = word | frame | example | {"sentence": example["text"]}
                yield "example" if is_verb else "noun_example", quoted
            for link in sense.iter("PredicativeRepresentation"):
                for pair in map(feats, by_id[link.get("correspondences")]):
                    syntax, meaning = by_id[pair["synFeature"]], by_id[pair["semFeature"]]
                    assert meaning.getparent().get("id") == link.get("predicate")
                    slot = frames[syntax.getparent().get("id")] | {"slot": feats(syntax)["label"]}
                    yield from lmf_slot_records(slot, feats(meaning))


def lmf_slot_records(slot, content):
    for supersense, share in under("supersenses.", content).items():
        yield "slot_type", slot | {"supersense": supersense, "share": share}
    for rank in {key.partition(".")[0] for key in under("fillers.", content)}:
        filler = under(f"fillers.{rank}.", content)
        yield "slot_filler", slot | filler | {"filler": filler["lemma"]}


def in_xml(text):
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f]", " ", text)


READERS = {"tsv": (from_tsv, str), "jsonld": (from_jsonld, str), "lmf": (from_lmf, in_xml)}


def assert_agrees_with_sql(lexicon, format, path):
    read, clean = READERS[format]
    for view, rows in read(path):
        expected = comparable(from_sql(lexicon, view), clean)
        assert expected and comparable(rows) == expected, view


@pytest.mark.parametrize("format", READERS)
def test_an_outside_library_reads_back_what_sql_says(lexicon, format, tmp_path):
    assert_agrees_with_sql(lexicon, format, lexicon.export(format, tmp_path / "out").path)


@needs_shared
@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("profile", [None, "nouns"])
def test_exports_are_valid(lexicon, format, profile, tmp_path):
    assert CHECKS[format](lexicon.export(format, tmp_path / "out", profile).path, SCHEMAS) == []


@needs_shared
@pytest.mark.slow
def test_json_ld_passes_the_ontolex_shapes(lexicon, tmp_path):
    lexicon.export("jsonld", tmp_path / "out", lemmas=["s'agir", "cœur"])
    assert check_shapes(tmp_path / "out", SCHEMAS) == []


@needs_shared
def test_a_built_lexicon_exports_validly_and_whole(demo, tmp_path):
    frequent = "SELECT min(frequency) FROM (SELECT frequency FROM entry ORDER BY 1 DESC LIMIT 9) t"
    for format, check in CHECKS.items():
        filters = {"min_frequency": demo.sql(frequent)[0]["min"]} if format == "jsonld" else {}
        path = demo.export(format, tmp_path / format, **filters).path
        assert check(path, SCHEMAS) == [], format
    assert_agrees_with_sql(demo, "tsv", tmp_path / "tsv")
    assert_agrees_with_sql(demo, "lmf", tmp_path / "lmf")


def test_the_vocabulary_defines_every_term_of_ours():
    context = (resource("exports") / "context.jsonld").read_text(encoding="utf-8")
    vocabulary = json.loads((resource("exports") / "vocabulary.jsonld").read_bytes())["@graph"]
    assert set(re.findall(r"lb:\w+", context)) <= {term["id"] for term in vocabulary}


def test_ontolex_ties_a_sense_to_its_arguments_without_our_vocabulary(lexicon, tmp_path):
    graph = rdflib.Graph().parse(lexicon.export("jsonld", tmp_path / "out").path, format="json-ld")
    query = """SELECT ?sense ?marker {
        ?entry ontolex:sense ?sense; synsem:synBehavior/lexinfo:prepositionalObject ?argument .
        ?map synsem:ontoMapping ?sense; synsem:submap/synsem:ontoCorrespondence ?argument .
        ?argument synsem:marker/rdfs:label ?marker }"""
    pairs = [("2", "de"), ("4", "à"), ("4", "d'après"), ("5", "à")]
    assert {tuple(map(str, row)) for row in graph.query(query)} == {
        (f"https://example.org/cœur/sense-{sense}", marker) for sense, marker in pairs
    }


def test_wn_loads_the_lexicon(lexicon, tmp_path, monkeypatch):
    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    exported = lexicon.export("wn-lmf", tmp_path / "out.xml")
    wn.add(exported.path, progress_handler=None)
    wordnet = wn.Wordnet("lexbuild")
    assert len(wordnet.words()) == exported.entries == len(awkward.ENTRIES) - 2
    assert {word.pos for word in wordnet.words("pouvoir")} == {"n", "v"}
    [sense] = wordnet.senses("s'agir")
    assert (sense.id, sense.frames()) == ("lexbuild-sense-2", ["expl+refl+obl:de"])
    assert (sense.examples(), sense.counts()) == ([awkward.DIALOGUE], [13])
    assert sense.synset().definition().split() == in_xml(awkward.GLOSS).split()
    assert wordnet.synsets("cœur")[0].lexfile() == "noun.STA"


def test_a_wordnet_without_senses_is_refused(lexicon, tmp_path):
    with pytest.raises(LexbuildError, match="has a sense"):
        lexicon.export("wn-lmf", tmp_path / "out.xml", lemmas=["gésir"])
    assert list(tmp_path.iterdir()) == []


def test_tei_marks_headwords_and_makes_idioms_related_entries(lexicon, tmp_path):
    tree = etree.parse(lexicon.export("tei", tmp_path / "out.xml").path)

    def texts(path):
        found = tree.xpath(path, namespaces={"t": "http://www.tei-c.org/ns/1.0"})
        return ["".join(node.itertext()) for node in found]

    assert texts("//*[@xml:id='sense-2']//t:quote") == [awkward.DIALOGUE]
    assert texts("//*[@xml:id='sense-2']//t:quote/t:seg") == ["agit"]
    assert texts("//*[@xml:id='sense-2']//t:gram[@type='valency']") == ["expl+refl+obl:de"]
    assert texts("//t:entry[@type='relatedEntry']/t:form/t:orth") == ["prendre l'air"]


@pytest.mark.parametrize(("name", "page"), [("site", "site/s.html"), ("all.html", "all.html")])
def test_pages_show_users_text_as_text(lexicon, name, page, tmp_path):
    assert check_html(lexicon.export("html", tmp_path / name).path) == []
    tree = html.parse(tmp_path / page)
    assert tree.xpath("//script") == []
    [sense] = tree.xpath("//*[@id='sense-2']")
    assert sense.find("blockquote/span").text_content() == awkward.DIALOGUE
    assert sense.find("p").text == in_xml(awkward.GLOSS)
    assert sense.xpath(".//*[@class='slot']//a/@href")[0].endswith("#noun-cœur")


def test_no_cell_begins_as_a_formula(lexicon, tmp_path):
    cells = set()
    for table in lexicon.export("tsv", tmp_path).path.glob("*.tsv"):
        texts = pd.read_csv(table, sep="\t").select_dtypes(exclude=["number", "bool"])
        cells.update(texts.stack().dropna())
    assert {"'=somme", "'-R&D", f"'{awkward.DIALOGUE}", "'@Léa prend l'air."} <= cells
    assert [cell for cell in cells if cell[0] in "=+-@"] == []


def test_the_dictionary_layout_shows_users_text_as_text_and_idioms_as_subentries(lexicon, tmp_path):
    tree = html.parse(lexicon.export("html", tmp_path / "all.html", layout="dictionary").path)
    assert tree.xpath("//main//script") == []
    assert tree.xpath("string(//*[@id='sense-2']/i)") == awkward.DIALOGUE
    assert tree.xpath("string(//*[@id='sense-2']/*[@class='definition'])") == in_xml(awkward.GLOSS)
    assert tree.xpath("//*[@id='verb-prendre']//*[@class='phrase']/text()") == [
        "se prendre",
        "prendre l'air",
    ]
    assert "REJETÉ" not in tree.xpath("string(//main)")
