"""Judge exports with other people's tools. Each function returns what it finds wrong."""

import json
from functools import cache
from io import BytesIO
from urllib.parse import unquote

import frictionless
import openpyxl
import pyshacl
import rdflib
import wn.lmf
import wn.validate
from lxml import etree, html
from rdflib.namespace import DCTERMS, OWL, RDF, RDFS, SKOS

from lexbuild.store.schema import resource

ONTOLOGIES = ("ontolex", "synsem", "lime", "lexinfo", "frac")


def check_tsv(path, schemas=None):
    report = frictionless.validate(path / "datapackage.json")
    return report.flatten(["rowNumber", "fieldName", "message"])


def check_lmf(path, schemas):
    return _against(etree.DTD(schemas / "DTD_LMF_REV_16.dtd"), path)


def check_tei(path, schemas):
    return _against(etree.RelaxNG(etree.parse(schemas / "TEILex0.rng")), path)


def check_wn_lmf(path, schemas):
    [lexicon] = wn.lmf.load(path, progress_handler=None)["lexicons"]
    report = wn.validate.validate(lexicon, progress_handler=None)
    report.pop("W307")  # Senses may well have the same gloss, or the same induced label.
    found = [(code, *check["items"]) for code, check in report.items() if check["items"]]
    return _against(etree.DTD(schemas / "WN-LMF-1.4.dtd"), path) + found


def check_jsonld(path, schemas):
    """Terms that no ontology defines. The shapes are too slow for a whole lexicon."""
    graph = rdflib.Graph().parse(path, format="json-ld")
    used = {*graph.predicates(), *graph.objects(None, RDF.type)}
    used |= {term for term in graph.objects() if str(term).startswith("http://www.lexinfo.net/")}
    standard = (DCTERMS, OWL, RDF, RDFS, SKOS)
    unknown = [term for term in used - _defined(schemas) if not any(term in n for n in standard)]
    return unknown + check_keys(path)


def check_keys(path):
    """Keys that the context lacks, which a reader of JSON-LD would drop without a word."""
    keys = set()
    with path.open(encoding="utf-8") as lines:
        context = json.loads(next(lines).removesuffix(",\n") + "}")["@context"]
        for line in lines:
            if line.startswith("{"):
                json.loads(line.rstrip(",\n"), object_hook=keys.update)
    keys -= {"@value", "@language"}  # Keywords need no context.
    return sorted(key for key in keys if key.partition(":")[0] not in context)


def check_shapes(path, schemas):
    graph = rdflib.Graph().parse(path, format="json-ld")
    shapes = rdflib.Graph().parse(schemas / "ontolex-shapes.ttl")
    conforms, _, text = pyshacl.validate(graph, shacl_graph=shapes, advanced=True, allow_infos=True)
    return [] if conforms else [text]


def check_html(path, schemas=None):
    """Links that lead nowhere, and ids given twice."""
    targets, links, twice = set(), set(), []
    for file in sorted(path.glob("*.html")) if path.is_dir() else [path]:
        page = html.parse(file)
        ids = page.xpath("//@id", smart_strings=False)
        twice += [file.name] * (len(set(ids)) < len(ids))
        targets |= {file.name, *(f"{file.name}#{name}" for name in ids)}
        for link in page.xpath("//@href | //@src"):
            links.add(file.name * link.startswith("#") + unquote(link))
    return twice + sorted(links - targets)


def check_xlsx(path, schemas=None):
    """Cells that are formulas."""
    book = openpyxl.load_workbook(BytesIO(path.read_bytes()))
    cells = (cell for sheet in book for row in sheet for cell in row)
    return [cell.coordinate for cell in cells if cell.data_type == "f"]


CHECKS = {
    "tsv": check_tsv,
    "jsonld": check_jsonld,
    "lmf": check_lmf,
    "wn-lmf": check_wn_lmf,
    "tei": check_tei,
    "html": check_html,
    "xlsx": check_xlsx,
}


def _against(schema, path):
    schema.validate(etree.parse(path, etree.XMLParser(no_network=True)))
    return [str(error) for error in schema.error_log]


@cache
def _defined(schemas):
    graph = rdflib.Graph().parse(resource("exports") / "vocabulary.jsonld")
    for name in ONTOLOGIES:
        # The draft of FrAC lacks the dot that ends its last prefix.
        text = (schemas / f"{name}.ttl").read_text(encoding="utf-8")
        graph.parse(data=text.replace("/dcmitype/> \n", "/dcmitype/> .\n"), format="turtle")
    return set(graph.subjects())
