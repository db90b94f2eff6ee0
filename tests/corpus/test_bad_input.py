"""Bad input gets a message with its cause, and gives no wrong result."""

import gzip

import pytest
from test_corpus import BLOCKS, counts, query, write
from test_formats import PARAGRAPH, TREE, as_parquet, contents, page, read, tarred, tei, zipped

from lexbuild import LexbuildError
from lexbuild.corpus import conllu, unpacking
from lexbuild.corpus.analysis import Analyser, SetAside
from lexbuild.corpus.language_check import check_language, foreign_sentence
from lexbuild.corpus.loading import FilesRefused
from lexbuild.corpus.passages import Passage
from lexbuild.files import LONGEST_LINE, read_list
from lexbuild.languages import load_language

ENGLISH = "The dog was in the garden with a bone that he had found."
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
SUD = TREE.replace("nsubj", "subj")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "{\\rtf1 Il part.}", "unknown format"),
        ("a.xml", "<rss><item>Il part.</item></rss>", "unknown format"),
        ("a.json", '[\n{"text": "Il part."}\n]', "unknown format"),
        ("a.tei", "<html/>", "not TEI: its root element is <html>"),
        ("a.xml", tei("<p>Il part.</p>")[:-9], "line 4, .* not valid XML"),
        ("a.xml", tei("").encode("cp1252"), "line 2, character 30 .* --encoding"),
        ("a.xml", tei("&e9;", f'<!DOCTYPE TEI [<!ENTITY e0 "{"a" * 999}">{LAUGHS}]>'), "limit"),
        ("a.html", page("").encode("cp1252"), "line 2, character 42 .* --encoding"),
        ("a.vert", PARAGRAPH, "not a vertical file"),
        ("a.conllup", "# global.columns = ID UPOS\n1\tNOUN", "no column FORM"),
        ("a.parquet", PARAGRAPH, "a.parquet cannot be read"),
        ("a.parquet", as_parquet({"corps": ["Il part."]}), "one of corps with --text-column"),
        ("a.zip", zipped({"a.txt": PARAGRAPH})[:-30], "a.zip cannot be read"),
        ("a.zip", zipped({"b.txt": "été".encode("cp1252")}), "a.zip/b.txt, line 1, character 1"),
        ("a.tgz", tarred({"a.txt": PARAGRAPH})[:-6], "a.tgz cannot be read"),
    ],
    ids=lambda value: value if len(value) < 15 and isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, name, content, cause):
    with pytest.raises(LexbuildError, match=cause):
        read(tmp_path / name, content)


def test_xml_never_opens_another_file(tmp_path):
    (tmp_path / "other.txt").write_text("Il part.")
    prolog = f'<!DOCTYPE TEI [<!ENTITY other SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    with pytest.raises(LexbuildError, match="&other; is defined in another file"):
        read(tmp_path / "a.xml", tei("<p>&other;</p>", prolog))


def test_a_line_past_the_limit_is_refused(tmp_path):
    with pytest.raises(LexbuildError, match=r"line 2, .* limit of 20,000,000 characters"):
        read(tmp_path / "a.txt", "Il part.\n" + "a" * LONGEST_LINE)


def test_an_archive_past_the_limits_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "_SIZE_TO_JUDGE_EXPANSION", 100_000)
    monkeypatch.setattr(unpacking, "MOST_MEMBERS", 2)
    spaces = b" " * 1_000_000
    for name, content, cause in [
        ("a.zip", zipped({"a.txt": spaces}), "200 times its size"),
        ("a.tgz", tarred({"a.pdf": spaces}), "200 times its size"),
        ("a.txt.gz", gzip.compress(spaces), "200 times its size"),
        ("a.zip", zipped(dict.fromkeys("abc", "")), "limit of 2 members"),
    ]:
        with pytest.raises(LexbuildError, match=cause):
            read(tmp_path / name, content)


def test_the_order_of_members_does_not_count_against_an_archive(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "_SIZE_TO_JUDGE_EXPANSION", 0)
    numbers = "".join(f"{number**3}\n" for number in range(3000))
    passages = read(tmp_path / "a.zip", zipped({"z.txt": "Fin.", "a.txt": numbers}))
    assert contents(passages)[-1] == "Fin."


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Oui. " + "-" * 20_000),
        ("a.txt", "." * 200_000),
        ("a.txt", "oui. " * 200_000),
        ("a.conllu", f"{TREE}\n" * conllu.LONGEST_BLOCK),
    ],
    ids=["dashes", "dots", "lower case", "no blank line"],
)
def test_a_sentence_past_the_limit_is_set_aside(tmp_path, name, content):
    (result,) = Analyser("fr")(read(tmp_path / name, content))
    assert isinstance(result, SetAside)
    assert "longer than the limit" in result.reason


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("nsubj", "subj", "relation of SUD"),
        ("punct", "comp:obj@x", "relation of SUD"),
        ("nsubj", "suj", "relation of the French Treebank"),
        ("PRON", "CLS", "'CLS' is not a Universal Dependencies part of speech"),
        ("nsubj", "dobj", "relation of Stanford, spaCy's English or version 1"),
        ("nsubj", "SB", "relation of another scheme"),
    ],
)
def test_another_annotation_scheme_is_named(right, wrong, cause):
    with pytest.raises(conllu.MalformedSentence, match=f"{cause}.*--reparse"):
        conllu.read_sentence(conllu.Block(1, TREE.replace(right, wrong)))


@pytest.mark.slow
def test_a_corpus_in_another_scheme_is_refused_or_parsed_again(empty, tmp_path):
    path = write(tmp_path / "a.conllu", [SUD] * 3000)
    with pytest.raises(FilesRefused, match=r"a\.conllu, line 1: 'subj' is a relation of SUD"):
        empty.add_corpus(path)
    assert not any(counts(empty).values())
    empty.add_corpus(write(path, [SUD]), reparse=True)
    (tokens,) = query(empty, "SELECT tokens FROM lexbuild.sentence WHERE text = 'Elle vit.'")
    assert "\t1\tnsubj" in tokens


def test_a_treebank_published_without_its_words_is_not_read():
    with pytest.raises(conllu.MalformedSentence, match="no words"):
        conllu.read_sentence(
            conllu.Block(1, TREE.replace("Elle", "_").replace("vit", "_").replace("3\t.", "3\t_"))
        )


@pytest.mark.parametrize(
    ("language", "text", "cause"),
    [
        ("fr", ENGLISH, "'fr', but like 'en'"),
        ("fr", "El perro está en el jardín con su hueso y los niños.", "but like 'es'"),
        ("fr", "Il cane è nel giardino con gli altri e non ha fame.", "but like 'it'"),
        ("es", "Il est dans le jardin avec les enfants et ne dort pas.", "but like 'fr'"),
        ("fr", "Собака спит в саду. " * 100, "does not read like the language 'fr'"),
    ],
    ids=["en", "es", "it", "fr", "ru"],
)
def test_a_file_in_another_language_is_refused(language, text, cause):
    with pytest.raises(LexbuildError, match=cause):
        check_language("a.txt", [Passage(1, text)], load_language(language))


def test_a_foreign_treebank_late_in_an_archive_is_refused(empty, tmp_path):
    rows = (f"{number}\t{word}" + "\t_" * 8 for number, word in enumerate(ENGLISH.split(), 1))
    members = {"a.conllu": f"{TREE}\n\n" * 500, "b.conllu": ("\n".join(rows) + "\n\n") * 200}
    (tmp_path / "a.zip").write_bytes(zipped(members))
    with pytest.raises(FilesRefused, match=r"b\.conllu, line 1, .* but like 'en'"):
        empty.add_corpus(tmp_path / "a.zip")
    assert not any(counts(empty).values())


def test_a_foreign_title_does_not_make_a_sentence_foreign():
    sentence = "Il joue dans The Lord of the Rings and the Return of the King avec elle."
    assert foreign_sentence(sentence, load_language("fr")) is None


def test_foreign_sentences_and_bad_records_are_set_aside_with_their_place(empty, tmp_path):
    lines = [f'{{"text": "{PARAGRAPH} Il est parti."}}', f'{{"text": "{ENGLISH}"}}', "{"]
    (tmp_path / "a.zip").write_bytes(zipped({"a.jsonl": "\n".join(lines)}))
    added = empty.add_corpus(tmp_path / "a.zip")
    assert (added.sentences, added.set_aside) == (3, 2)
    assert "a.zip/a.jsonl, line 2: the sentence reads like 'en'" in added.problems[0]
    assert "a.zip/a.jsonl, line 3: the line is not a whole JSON object" in added.problems[1]


def test_small_files_that_share_a_task_are_loaded_or_refused_one_by_one(empty, tmp_path):
    (folder := tmp_path / "many").mkdir()
    for number, block in enumerate(BLOCKS[:30]):
        write(folder / f"{number:02}.conllu", [block, SUD, SUD] if number == 7 else [block])
    with pytest.raises(FilesRefused, match=r"07\.conllu") as refusal:
        empty.add_corpus(folder)
    assert refusal.value.added.files == counts(empty)["sentence"] == 29


def test_conllu_without_lemmas_gets_them_in_any_language(tmp_path):
    block = TREE.replace("Elle\til", "She\t_").replace("vit\tvivre", "went\t_")
    (result,) = Analyser("en")(read(tmp_path / "a.conllu", block))
    assert [token.lemma for token in result.sentence.tokens] == ["she", "go", "."]


def test_a_backslash_is_stored_as_it_is(empty, tmp_path):
    empty.add_corpus(write(tmp_path / "a.conllu", [TREE.replace("vit\tvivre", "a\\n\t\\N")]))
    assert query(empty, "SELECT form || lemma FROM lexbuild.occurrence") == ["a\\n\\N"]


def test_an_unknown_encoding_is_named(tmp_path):
    for encoding in ("utf-9", "base64"):
        with pytest.raises(LexbuildError, match="not the name of an encoding"):
            contents(read(tmp_path / "a.txt", PARAGRAPH, encoding=encoding))


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeffvoler\r\n\r\n# rare\r\ns’e\u0301vanouir \xa0",
        "voler\t1 204\ns'évanouir\t3\n",
        '"voler";;\n"s\'évanouir";0,5;\n',
    ],
)
def test_a_list_of_lemmas_is_read_however_it_was_saved(tmp_path, saved):
    (tmp_path / "a.txt").write_bytes(saved.encode())
    assert read_list(tmp_path / "a.txt") == ["voler", "s'évanouir"]


@pytest.mark.parametrize(("saved", "cause"), [("# rare\n", "is empty"), ("a\nb, c", "line 2 has")])
def test_a_list_that_is_not_a_lemma_a_line_is_refused(tmp_path, saved, cause):
    (tmp_path / "a.txt").write_text(saved)
    with pytest.raises(LexbuildError, match=cause):
        read_list(tmp_path / "a.txt")
