"""Start from an existing dictionary: make its senses the lexicon's own."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import Connection

from lexbuild.corpus.catalogue import choose_language
from lexbuild.curation.service import Outcome, record, sign
from lexbuild.errors import LexbuildError
from lexbuild.exchange.dictionaries import DictionaryContents, read_dictionary
from lexbuild.files import printable
from lexbuild.languages import load_language
from lexbuild.model import changes
from lexbuild.model.changes import Change
from lexbuild.model.decisions import Decision, about_sense, in_force
from lexbuild.model.dictionaries import BadRow, OutsideSense, credit_line
from lexbuild.model.headword import VERB, Headword
from lexbuild.model.outside_frames import full_frames
from lexbuild.progress import Progress
from lexbuild.store.builds import find_published
from lexbuild.store.database import Database
from lexbuild.store.decisions import read_history
from lexbuild.store.dictionaries import verbs_by_search_key
from lexbuild.store.verb_lines import verb_written_as

_REASON = "Imported from"
_BAD_ROWS_NAMED = 10


@dataclass(frozen=True)
class Imported(Outcome):
    left_out: list[BadRow] = field(default_factory=list)
    """The bad rows, and the examples in which the verb was not found."""


@dataclass(frozen=True)
class ImportOptions:
    encoding: str
    preview: bool
    skip_bad_rows: bool
    credit: str | None
    """For the glosses. None stands for the file's own title and licence, if it has a title."""


def import_dictionary(
    database: Database, path: Path, author: str | None, options: ImportOptions, progress: Progress
) -> Imported:
    """Importing a file again records only what is new in it."""
    path = path.expanduser()
    preview, credit = options.preview, options.credit
    signature = sign(author, f"{_REASON} {printable(path.name)}.")
    with database.engine.connect() as connection:
        language = load_language(choose_language(connection, None))
        verbs = verbs_by_search_key(connection)
        contents = read_dictionary(path, options.encoding, language, verbs, progress)
        if credit is None and contents.title:
            credit = credit_line(contents.title, contents.licence)
        importer = _SenseImporter(connection, contents, credit or None)
        wanted = importer.changes(progress)
        outcome = record(connection, wanted, signature, {}, preview, on_refusal=importer.note)
        if not preview:
            if importer.bad_rows and not options.skip_bad_rows:
                raise _refusal(path, importer.bad_rows)
            connection.commit()
    left_out = [*importer.bad_rows, *importer.bad_examples]
    return Imported(outcome.decisions, outcome.before, outcome.after, left_out)


def _refusal(path: Path, bad_rows: list[BadRow]) -> LexbuildError:
    named = [f"{path}, {row}" for row in bad_rows[:_BAD_ROWS_NAMED]]
    return LexbuildError(
        "\n".join([*named, f"Nothing was imported. Bad rows: {len(bad_rows):,}."]),
        at_prompt="Mend them, or give --skip-bad-rows.",
    )


class _SenseImporter:
    """Gives the changes one by one, each once the one before it has been logged or refused."""

    def __init__(
        self, connection: Connection, contents: DictionaryContents, credit: str | None
    ) -> None:
        self.connection = connection
        self.contents = contents
        self.credit = credit
        build = find_published(connection)
        self.build_id = build.id if build else None
        self.bad_rows = list(contents.bad_rows)
        self.bad_examples: list[BadRow] = []
        self._place = ""

    def changes(self, progress: Progress) -> Iterator[Change]:
        with progress.bar("Importing", len(self.contents.senses), "senses") as bar:
            for place, sense in zip(self.contents.places, self.contents.senses, strict=True):
                self._place = place
                yield from self._news(sense)
                bar.update()

    def note(self, change: Change, error: LexbuildError) -> None:
        is_example = isinstance(change, changes.WriteExample)
        (self.bad_examples if is_example else self.bad_rows).append(BadRow(self._place, str(error)))

    def _news(self, listed: OutsideSense) -> Iterator[Change]:
        lemma = self._lemma(listed)
        standing = self._standing(lemma)
        if _imported_sense(standing, listed) is None:
            label = listed.headword if listed.headword != lemma else None
            yield changes.AddSense(
                lemma, gloss=listed.gloss, label=label, outside_id=listed.outside_id
            )
            standing = self._standing(lemma)
        sense = _imported_sense(standing, listed)
        if sense is None:  # It was refused.
            return
        about = about_sense(standing, sense)
        yield from _new_gloss(sense, about, listed.gloss, listed.credit or self.credit)
        yield from _new_frames(sense, about, listed)
        written = {
            one.change.text for one in standing if isinstance(one.change, changes.WriteExample)
        }
        for text in listed.examples:
            if text not in written:
                yield changes.WriteExample(sense, text)

    def _lemma(self, listed: OutsideSense) -> str:
        """An expression goes under its verb, unless it is a lemma in its own right."""
        if listed.headword == listed.verb or "_" in listed.headword:
            return listed.headword
        return verb_written_as(self.connection, self.build_id, listed.headword) or listed.verb

    def _standing(self, lemma: str) -> list[Decision]:
        return in_force(read_history(self.connection, Headword(lemma, VERB)))


def _imported_sense(standing: list[Decision], listed: OutsideSense) -> int | None:
    for decision in standing:
        change = decision.change
        if isinstance(change, changes.AddSense) and change.outside_id == listed.outside_id:
            return change.new_sense
    return None


def _new_gloss(
    sense: int, about: list[Decision], gloss: str | None, credit: str | None
) -> Iterator[Change]:
    """A gloss is the dictionary's until an editor writes another, and the editor's from then on."""
    present_gloss = present_credit = None
    for decision in about:
        change = decision.change
        if isinstance(change, changes.MergeSenses):
            return
        if isinstance(change, changes.AddSense | changes.EditSense) and change.gloss is not None:
            if not decision.reason.startswith(_REASON):
                return
            present_gloss = change.gloss
        if isinstance(change, changes.EditSense) and change.gloss_source is not None:
            present_credit = change.gloss_source
    lacks_credit = credit and present_credit is None
    if gloss and (gloss != present_gloss or lacks_credit):
        yield changes.EditSense(sense, gloss=gloss, gloss_source=credit)


def _new_frames(sense: int, about: list[Decision], listed: OutsideSense) -> Iterator[Change]:
    """A frame that an editor has since rejected stays so."""
    decided = {one.change.frame for one in about if isinstance(one.change, changes.EditFrame)}
    frames = [frame for outside in listed.frames for frame in full_frames(outside)]
    for frame in dict.fromkeys(frames):
        if frame not in decided:
            yield changes.EditFrame(sense, frame, accepted=True)
