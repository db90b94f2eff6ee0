"""Each format of dictionary, on small model-written files in its layout."""

import gzip
import json
from unicodedata import normalize

import pytest

from lexbuild import LexbuildError
from lexbuild.exchange.dictionaries import read_dictionary
from lexbuild.exchange.dictionaries.headwords import read_headword
from lexbuild.languages import load_language
from lexbuild.model.outside_frames import allows, full_frames, parse_outside_frame
from lexbuild.progress import Progress


@pytest.fixture
def read(tmp_path):
    def read(text, name="dictionary", lang="fr", encoding="utf-8"):
        content = text.encode(encoding)
        (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
        language = load_language(lang)
        return read_dictionary(tmp_path / name, encoding, language, {}, Progress(quiet=True))

    return read


def column(contents, name):
    return [getattr(sense, name) for sense in contents.senses]


@pytest.mark.parametrize(
    ("printed", "headword", "pronominal"),
    [
        ("se souvenir", "souvenir", True),
        ("S’ÉVANOUIR", "évanouir", True),
        ("souvenir (se)", "souvenir", True),
        ("ÉVANOUIR (S')", "évanouir", True),
        ("souvenir, se", "souvenir", True),
        ("aller (s'en)", "aller", True),
        ("s'en aller", "aller", True),
        ("se souvenir (de)", "souvenir", True),
        ("(se) figer", "figer", False),
        ("semer", "semer", False),
        ("voler²", "voler", False),
        ("2. Voler", "voler", False),
        ("voler (2)", "voler", False),
        ("VOLER II", "voler", False),
        ("voler 1, v. tr.", "voler", False),
        ("ECOUTER", "écouter", False),
        ("Tenir compte", "tenir compte", False),
    ],
)
def test_a_headword_is_read_as_dictionaries_print_it(printed, headword, pronominal):
    found = read_headword(printed, load_language("fr"), {"ecouter": "écouter"})
    assert found == (headword, pronominal)


def test_an_outside_frame_stands_for_several_of_ours():
    frame = parse_outside_frame("obl:* + (ccomp/OBJ) + subj")
    assert frame == "subj+(obj/ccomp)+obl:*"
    assert allows(frame, "subj+obl:sur") and allows(frame, "subj+obl:à+ccomp")
    assert not allows(frame, "subj+obj") and not allows(frame, "subj+obj+obl:à+ccomp")
    assert full_frames(frame) == []
    assert full_frames("subj+(obj/ccomp)+(obl:*)") == ["subj+obj", "subj+ccomp"]


def test_a_table_keeps_homographs_apart_and_reports_its_bad_rows(read):
    contents = read(
        "Mon dictionnaire\nLemma;ID;Definition;Examples;Frames\n"
        "voler 1;1;Aller dans l'air.;L'oiseau vole.;subj\n"
        "voler 2;1;Dérober.;;subj+obj | subj+obj+obl:à\n"
        "voler 2;1;;On l'a volé. | Il vole.;\n"
        "souvenir (se);1;Garder en mémoire.;;subj+obl:de\n"
        "voler;;Sans id.;;\n"
        "voler;3;Sans sujet.;;obj\n"
        "voler/dérober;4;Deux mots.;;\n"
    )
    assert column(contents, "outside_id") == ["1", "voler 2: 1", "1"]
    assert column(contents, "examples")[1] == ["On l'a volé.", "Il vole."]
    assert column(contents, "frames") == [
        ["subj"],
        ["subj+obj", "subj+obj+obl:à"],
        ["subj+refl+obl:de"],
    ]
    assert [row.place for row in contents.bad_rows] == ["line 7", "line 8", "line 9"]


def test_a_table_is_read_however_it_was_saved(read):
    saved = '\ufeffsep=;\r\nVerbes, tome 1\r\n\r\n"ID"; Lemma ;Gloss\r\n1;VOLER;"prendre; ôter"'
    contents = read(saved)
    [sense] = contents.senses
    assert (sense.verb, sense.outside_id, sense.gloss) == ("voler", "1", "prendre; ôter")
    assert contents.places == ["line 5"]


def test_a_damaged_table_loses_no_row_in_silence(read):
    table = "lemma\tid\tgloss\n{}\nvoler\t2\tplaner\n"
    with pytest.raises(LexbuildError, match="quotation mark"):
        read(table.format('voler\t1\t"prendre'))
    contents = read(table.format("(1)\t1\t"))
    [bad_row] = contents.bad_rows
    assert bad_row.place == "line 2" and "not a headword" in bad_row.cause
    assert column(contents, "gloss") == ["planer"]


def test_wiktextract_gives_the_meanings_of_this_languages_verbs(read):
    def word(text, senses, pos="verb", lang="fr"):
        return json.dumps({"word": text, "pos": pos, "lang_code": lang, "senses": senses})

    meanings = [
        {"glosses": ["Prendre à autrui."], "examples": [{"text": "Il vole.", "ref": "Un livre"}]},
        {"glosses": ["Prendre à autrui.", "Plagier."], "id": "voler-fr-verb-x"},
        {"glosses": ["Se dépouiller l'un l'autre."], "tags": ["pronominal"]},
    ]
    lines = [
        word("voler", meanings),
        word("vole", [{"glosses": ["Du verbe voler."], "form_of": [{"word": "voler"}]}]),
        word("vol", [{"glosses": ["Action de voler."]}], pos="noun"),
        word("voler", [{"glosses": ["Vouloir."]}], lang="ca"),
        '{"word": "voler", "pos": "verb", "senses": [',
    ]
    contents = read("\n".join(lines), "words.jsonl.gz")
    assert column(contents, "gloss")[:2] == ["Prendre à autrui.", "Plagier."]
    assert column(contents, "pronominal") == [False, False, True]
    assert contents.senses[0].examples == ["Il vole."]
    assert contents.senses[1].outside_id == "voler-fr-verb-x"
    assert (contents.title, contents.bad_rows[0].place) == ("Wiktionary", "line 5")

    # An id that we make is the same when the senses come in another order.
    reordered = read(word("voler", meanings[::-1]))
    assert column(reordered, "outside_id") == column(contents, "outside_id")[::-1]
    with pytest.raises(LexbuildError, match="no sense of a verb in the language 'en'"):
        read(lines[0], lang="en")


WORDNET = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="w" label="Small wordnet" language="en" email="a@example.org" license="CC0" version="1">
<LexicalEntry id="e1"><Lemma writtenForm="hand" partOfSpeech="v"/>
  <Sense id="s1" synset="y1" subcat="to two"/></LexicalEntry>
<LexicalEntry id="e2"><Lemma writtenForm="hand over" partOfSpeech="v"/>
  <Sense id="s2" synset="y1"/></LexicalEntry>
<LexicalEntry id="e3"><Lemma writtenForm="hand" partOfSpeech="n"/>
  <Sense id="s3" synset="y2"/></LexicalEntry>
<Synset id="y1" ili="" partOfSpeech="v"><Definition>pass to someone</Definition>
  <Example>"Hand me the salt"</Example></Synset>
<Synset id="y2" ili="" partOfSpeech="n"><Definition>end of the arm</Definition></Synset>
<SyntacticBehaviour id="to" subcategorizationFrame="Somebody ----s something to somebody"/>
<SyntacticBehaviour id="two" subcategorizationFrame="Somebody ----s somebody something"/>
</Lexicon></LexicalResource>"""


def test_a_wordnet_gives_its_synsets_texts_and_princetons_frames(read):
    contents = read(WORDNET, "wordnet.xml.gz", lang="en")
    plain, phrasal = contents.senses
    assert (contents.title, contents.licence) == ("Small wordnet", "CC0")
    assert (plain.gloss, plain.examples) == ("pass to someone", ["Hand me the salt"])
    assert plain.frames == ["subj+obj+obl:to", "subj+obj+iobj"]
    assert (phrasal.verb, phrasal.headword) == ("hand", "hand over")
    with pytest.raises(LexbuildError, match="not valid WN-LMF"):
        read(WORDNET[:-40], lang="en")


TEI = """<?xml version="1.0"?><!DOCTYPE TEI SYSTEM "freedict-P5.dtd">
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
<titleStmt><title>Petit dictionnaire</title></titleStmt>
<publicationStmt><availability><p>Free.</p></availability></publicationStmt>
</fileDesc></teiHeader><text><body>
<entry xml:lang="fr"><form type="lemma"><orth>porter</orth></form>
  <gramGrp><gram type="pos" norm="VERB">v. tr.</gram></gramGrp>
  <sense n="I"><sense xml:id="p1" n="1"><def>Soutenir un <hi>poids</hi>.</def>
      <cit type="example"><quote>Il porte un sac.</quote><bibl>Quelqu'un</bibl></cit></sense>
    <sense xml:id="p2" n="2"><gramGrp><gram type="pos">v. pron.</gram></gramGrp>
      <def>Aller bien ou mal.</def></sense></sense>
  <entry type="relatedEntry"><form><orth>porter plainte</orth></form>
    <sense xml:id="p3"><def>Saisir la justice.</def></sense></entry></entry>
<entry><form><orth>voler</orth></form><gramGrp><pos>v</pos></gramGrp>
  <sense n="1"><cit type="trans"><quote>steal</quote></cit>
    <cit type="trans"><quote>rob</quote></cit>
  </sense><sense n="2"><cit type="trans"><quote>fly</quote></cit>
    <sense><def>Aller dans l'air.</def></sense></sense></entry>
<entry><form><orth>vol</orth></form><gramGrp><pos>n</pos></gramGrp>
  <sense><def>Theft.</def></sense></entry>
</body></text></TEI>"""


def test_tei_is_read_as_lex0_and_freedict_write_it(read):
    contents = read(TEI)
    assert (contents.title, contents.licence) == ("Petit dictionnaire", "Free.")
    assert [(sense.headword, sense.gloss) for sense in contents.senses] == [
        ("porter", "Soutenir un poids."),
        ("porter", "Aller bien ou mal."),
        ("porter plainte", "Saisir la justice."),
        ("voler", "steal, rob"),
        ("voler", "Aller dans l'air."),
    ]
    assert column(contents, "examples")[0] == ["Il porte un sac."]
    assert column(contents, "pronominal")[:2] == [False, True]
    with pytest.raises(LexbuildError, match="cannot be read"):
        read(TEI[:-30])


def test_xml_cannot_bring_in_another_file(read, tmp_path):
    (tmp_path / "private").write_text("private words")
    entity = f'<!DOCTYPE TEI [<!ENTITY other SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    text = TEI.replace('<!DOCTYPE TEI SYSTEM "freedict-P5.dtd">', entity)
    with pytest.raises(LexbuildError, match="cannot be read"):
        read(text.replace("steal", "&other;"))


LMF = """<LexicalResource dtdVersion="16"><Lexicon><feat att="language" val="fra"/>
<LexicalEntry><feat att="partOfSpeech" val="verb"/>
  <Lemma><feat att="writtenForm" val="promettre"/></Lemma>
  <Sense id="a" synset="y"><Context><TextRepresentation>
    <feat att="text" val="Il promet de venir."/></TextRepresentation></Context></Sense>
  <SyntacticBehaviour subcategorizationFrameSets="set"/></LexicalEntry>
<SubcategorizationFrame id="f">
  <SyntacticArgument><feat att="syntacticFunction" val="subject"/></SyntacticArgument>
  <SyntacticArgument><feat att="syntacticFunction" val="directObject"/>
    <feat att="syntacticConstituent" val="infinitive"/><feat att="introducer" val="de"/>
  </SyntacticArgument></SubcategorizationFrame>
<SubcategorizationFrameSet id="set" subcategorizationFrames="f"/>
<Synset id="y"><Definition><feat att="text" val="S'engager à."/></Definition></Synset>
</Lexicon></LexicalResource>"""


def test_lmf_finds_the_frames_and_synsets_that_follow_its_entries(read):
    [sense] = read(LMF).senses
    assert (sense.gloss, sense.examples) == ("S'engager à.", ["Il promet de venir."])
    assert sense.frames == ["subj+xcomp:de"]


def dicovalence_entry(number, cited, verb, frame):
    return (
        f"VAL$\t{cited}\nVTYPE$\tpredicator simple\nVERB$\t{verb.upper()}/{verb}\n"
        f"NUM$\t{number}\nEG$\tun exemple\nTR_EN$\tgloss {number}\nFRAME$\t{frame}\n\n\n"
    )


def test_dicovalence_frames_are_put_in_our_notation(read):
    person = "subj:pron|n:[hum]"
    entries = [
        ("avouer: P0 P1 (P2)", f"{person}, obj:pron|n|compl|inf:[abs], ?objà:pron|n:[hum]"),
        ("s'avouer: P0 PP<à, en vue de>", f"pseudo_se, {person}, objp<à,en vue de>:pron|n:[abs]"),
        ("(s')avouer: P0 (PL)", f"pseudo_se, {person}, ?loc<>:pron|n:[]"),
        ("avouer: | AdjunctVerb", ""),
        ("être avoué: P0 | Resultative", person),
    ]
    text = "".join(
        dicovalence_entry(number, cited, "avouer", frame)
        for number, (cited, frame) in enumerate(entries, 1)
    )
    contents = read(f"# A header\n\n{text}VAL$\tnier: P0\n", encoding="latin-1")
    assert column(contents, "frames") == [
        ["subj+obj/xcomp/ccomp+(obl:à)"],
        ["subj+refl+obl:à/obl:en_vue_de"],
        ["subj+(refl)+(obl:*)"],
        ["subj+xcomp:*"],
        [],
    ]
    assert (contents.senses[0].outside_id, contents.senses[0].gloss) == ("1", "gloss 1")
    assert read(normalize("NFD", text)).senses == contents.senses
    assert "no field VERB$" in contents.bad_rows[0].cause


def lefff_form(form, predicate, lexeme, tag="W", use="%actif"):
    return (
        f"{form}\t100\tv\t[pred={predicate},cat=v,@{tag}]\t{lexeme}\tDefault\t{tag}\t{use}\tv-er\n"
    )


def test_the_lefff_is_read_by_forms_or_by_senses(read):
    plain = '"jurer_____1<Suj:cln|sn,Obj:(cla|de-sinf|scompl|sn),Objà:(cld|à-sn)>",@pers'
    by_forms = read(
        lefff_form("jurent", plain, "jurer_____1", tag="P3p")
        + lefff_form("jurer", plain, "jurer_____1")
        + lefff_form("jurer", '"jurer_____1<Suj:sn>se"', "jurer_____1", use="%se_moyen")
        + lefff_form("nicher", '"se nicher_____2<Suj:sn,Loc:loc-sn|y>",@pron', "nicher_____2")
    )
    expected = [["subj+(obj/xcomp:de/ccomp)+(obl:à)"], ["subj+refl+obl:*"]]
    assert column(by_forms, "frames") == expected
    assert column(by_forms, "outside_id") == ["jurer_____1", "nicher_____2"]

    by_senses = read(
        "jurer\tv-er\t100;Lemma;v;<Suj:cln|sn,Obj:(cla|de-sinf|scompl|sn),Objà:(cld|à-sn)>;cat=v;"
        '%actif,%passif\t#<usage source="x">il jure de venir</usage>\n'
        "nicher___2\tv-er\t100;se Lemma;v;<Suj:sn,Loc:loc-sn|y>;cat=v;%actif\n"
    )
    assert column(by_senses, "frames") == expected
    assert column(by_senses, "examples") == [["il jure de venir"], []]
