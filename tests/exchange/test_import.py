"""An edited senses table comes back as decisions."""

import awkward
import openpyxl
import pandas as pd
import pytest
from conftest import run_cli
from curating import dump, lexicon, senses  # noqa: F401

from lexbuild import LexbuildError, Lexicon
from lexbuild.curation.changes import EditEntry, EditSense, MergeSenses

# The fixture is imported, then named by each test.
# ruff: noqa: F811

GLOSS = '- Œuvrer, "à fond" ; déjà 5 €'


@pytest.fixture(scope="module")
def fixed(databases, tmp_path_factory):
    """For previews only: no build induced it, so no decision can be replayed on it."""
    return awkward.fill(Lexicon(tmp_path_factory.mktemp("awkward"), databases.create()))


def exported(lexicon, folder):
    lexicon.export("tsv", folder)
    table = pd.read_csv(folder / "senses.tsv", sep="\t", dtype=str, keep_default_na=False)
    return table.set_index(table.sense_id.astype(int).to_numpy())


def saved(table, folder):
    table.to_csv(folder / "senses.tsv", sep="\t", index=False)
    return folder / "senses.tsv"


def previewed(lexicon, path):
    return {edit.sense_id: edit.cells for edit in lexicon.import_senses(path, preview=True)}


def history(lexicon):
    return lexicon.sql("SELECT author, reason, batch_id FROM history")


@pytest.mark.parametrize(
    ("delimiter", "encoding"),
    [("\t", "utf-8"), (",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")],
)
def test_a_table_is_read_however_it_was_saved(fixed, delimiter, encoding, tmp_path):
    table = exported(fixed, tmp_path)
    table.loc[3, ["gloss", "status"]] = [GLOSS, "Approved "]
    table.loc[99] = ""
    table = table.loc[[99, 5, 3, 99, 2], ["status", "revision", "gloss", "sense_id", "label"]]
    text = table.rename(columns=str.title).to_csv(sep=delimiter, index=False, lineterminator="\r\n")
    (tmp_path / "edited.csv").write_bytes(f"Verbes à revoir\r\n\r\n{text}".encode(encoding))
    expected = {"gloss": ("", GLOSS), "status": ("induced", "approved")}
    assert previewed(fixed, tmp_path / "edited.csv") == {3: expected}


@pytest.mark.parametrize("format", ["tsv", "xlsx"])
def test_an_unedited_export_changes_nothing(fixed, format, tmp_path):
    assert fixed.import_senses(fixed.export(format, tmp_path / f"senses.{format}").path) == []
    assert history(fixed) == []


def test_a_workbook_is_read_with_its_numbers_and_other_sheets(fixed, tmp_path):
    book = openpyxl.load_workbook(fixed.export("xlsx", tmp_path / "senses.xlsx").path)
    sheet = book["senses"]
    sheet["D2"], sheet["E4"] = 1789, None
    sheet.delete_rows(6)  # openpyxl does not keep control characters.
    sheet.insert_rows(3)
    sheet.insert_cols(1)
    book.create_sheet("remarks", 0)["A1"] = "to do"
    book.save(tmp_path / "senses.xlsx")
    assert previewed(fixed, tmp_path / "senses.xlsx") == {
        3: {"label": ("travailler, agir", "1789")},
        4: {"gloss": ("Mettre dans sa main.", "")},
    }


def test_the_escape_of_formulas_is_undone(fixed, tmp_path):
    table = exported(fixed, tmp_path)
    table.loc[2, "label"] = "'=être là"
    edits = previewed(fixed, saved(table, tmp_path))
    assert edits == {2: {"label": ("=être question", "=être là")}}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("\tinduced", "\tok", "Row 2: The status must be one of"),
        ("\n3\t", "\ntrois\t", "row 2: 'trois' is not a sense id"),
        ("\n3\t", "\n33\t", "Row 2: Conflict: the lexicon has no sense 33"),
        ("\n3\t", "\n1\t", "Row 2: Sense 1 belongs to 'pouvoir'"),
        ("être capable", "Ãªtre capable", "Row 3: .* wrong encoding"),
        ("\trevision", "\tother", "lacks the column revision"),
        ("\trank", "\tgloss", "two columns named gloss"),
        ("sense_id", "id", "no column sense_id"),
        ("travailler, agir", "travailler\tagir", "row 2 has 22 cells"),
        ("travailler, agir", '"travailler', "cannot be read"),
        ("œuvrer\tr", "œuvrer\t", "row 2: the revision"),
    ],
)
def test_a_damaged_table_names_its_fault(fixed, old, new, cause, tmp_path):
    file = fixed.export("tsv", tmp_path).path / "senses.tsv"
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode(), 1))
    with pytest.raises(LexbuildError, match=cause):
        fixed.import_senses(file)


@pytest.mark.parametrize(
    ("name", "content"), [("a.xlsx", b"text"), ("a.csv", b""), ("a.zip", b"PK\0"), ("a.tsv", None)]
)
def test_what_is_no_table_is_refused(fixed, name, content, tmp_path):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(LexbuildError, match=name):
        fixed.import_senses(tmp_path / name)


def test_two_rows_may_not_disagree_on_one_sense(fixed, tmp_path):
    table = exported(fixed, tmp_path).loc[[3, 3]].assign(gloss=["un", "deux"])
    with pytest.raises(LexbuildError, match="Row 3: Row 2 edits sense 3 too"):
        fixed.import_senses(saved(table, tmp_path))


def test_edits_become_decisions_that_one_undo_takes_back(lexicon, tmp_path):
    before, table = dump(lexicon), exported(lexicon, tmp_path)
    first, second, *_ = senses(lexicon)
    table.loc[first, ["gloss", "status", "domains"]] = [GLOSS, "approved", "droit, police"]
    table.loc[second, "status"] = "rejected"
    file = saved(table, tmp_path)
    shown = run_cli(lexicon, "import", file, "--preview").stdout
    assert f"voler, sense {second}, status: 'induced' → 'rejected'" in shown
    assert history(lexicon) == []

    lexicon.import_senses(file, author="Ana")
    assert lexicon.import_senses(file, author="Ana") == []
    assert (
        history(lexicon)
        == [{"author": "Ana", "reason": "Edited in senses.tsv.", "batch_id": 1}] * 2
    )
    sense = senses(lexicon)[first]
    assert (sense.gloss, sense.status, sense.domains) == (GLOSS, "approved", ["droit", "police"])
    assert second not in exported(lexicon, tmp_path).index
    lexicon.undo(author="Ana")
    assert dump(lexicon) == before


def test_a_row_changed_on_both_sides_stops_the_whole_import(lexicon, tmp_path):
    table = exported(lexicon, tmp_path)
    first, second, *_ = senses(lexicon)
    lexicon.decide(EditSense(second, gloss="celle de Bo"), author="Bo")
    table.loc[first, "gloss"] = "celle d'Ana"
    both = table.copy()
    both.loc[second, "label"] = "autre"
    with pytest.raises(LexbuildError, match=rf"Conflict: sense {second} .*celle de Bo.*Bo's"):
        lexicon.import_senses(saved(both, tmp_path), author="Ana")
    assert len(history(lexicon)) == 1

    lexicon.import_senses(saved(table, tmp_path), author="Ana")
    assert [senses(lexicon)[s].gloss for s in (first, second)] == ["celle d'Ana", "celle de Bo"]


def test_a_gloss_that_was_exported_can_be_rewritten_by_another_editor(lexicon, tmp_path):
    first, *_ = senses(lexicon)
    lexicon.decide(EditSense(first, gloss="celle de Bo"), author="Bo")
    table = exported(lexicon, tmp_path)
    table.loc[first, "gloss"] = ""
    lexicon.import_senses(saved(table, tmp_path), author="Ana")
    assert senses(lexicon)[first].gloss is None


def test_a_merged_sense_is_a_conflict_only_if_its_row_was_edited(lexicon, tmp_path):
    table = exported(lexicon, tmp_path)
    first, second, *_ = senses(lexicon)
    lexicon.decide(MergeSenses(first, [second]))
    assert lexicon.import_senses(tmp_path) == []
    table.loc[second, "gloss"] = "trop tard"
    with pytest.raises(LexbuildError, match=f"no sense {second}"):
        lexicon.import_senses(saved(table, tmp_path))


def test_a_release_exports_the_same_whatever_happens_later(lexicon, tmp_path):
    def export(release):
        return lexicon.export("lmf", tmp_path / "out", release=release).path.read_bytes()

    first, *_ = senses(lexicon)
    lexicon.decide(EditSense(first, gloss="ancienne", note="entre nous"))
    lexicon.release("v1")
    released = export("v1")
    lexicon.decide(EditSense(first, gloss="nouvelle"), EditEntry("porter", "VERB", hidden=True))
    lexicon.build()
    assert export("v1") == released
    assert b'"version" val="v1"' in released and b'"ancienne"' in released
    assert b"entre nous" not in released and b'"verb-porter"' in released
    assert b'"nouvelle"' in export(None) and b'"verb-porter"' not in export(None)
    with pytest.raises(LexbuildError, match="no release named 'v2'"):
        export("v2")
