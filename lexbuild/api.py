"""The Python API. Each method imports what it needs, so that a lookup does not wait for torch."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection

from lexbuild.errors import LexbuildError
from lexbuild.evidence_api import EvidenceMethods, with_indexed_lines
from lexbuild.files import PathLike
from lexbuild.home import Home
from lexbuild.lookup.entries import look_up, look_up_verb
from lexbuild.model.entry import Entry
from lexbuild.store.builds import require_published
from lexbuild.store.cross_references import ProposedReference, propose_references
from lexbuild.store.database import Database
from lexbuild.store.queries import Parameters, Result, as_records, run_query

if TYPE_CHECKING:
    from lexbuild.corpus.loading import Added
    from lexbuild.corpus.preview import Preview
    from lexbuild.curation.conflicts import Versions
    from lexbuild.curation.importing import EditedRow
    from lexbuild.curation.removal import Removed
    from lexbuild.curation.sense_import import Imported
    from lexbuild.curation.service import Outcome
    from lexbuild.dictionary_api import Dictionaries
    from lexbuild.exchange.exporting import Exported
    from lexbuild.model.changes import Change
    from lexbuild.noun_api import Nouns
    from lexbuild.pipeline.building import Built
    from lexbuild.progress import Progress
    from lexbuild.scheduling.running import JobReport
    from lexbuild.store.corpora import Corpus
    from lexbuild.store.differences import Difference
    from lexbuild.tagging.labelling import Tagged
    from lexbuild.tagging.model import PublishedModel
    from lexbuild.tagging.similar import Neighbour
    from lexbuild.verb_api import Verbs


class Lexicon(EvidenceMethods):
    """One lexicon, in one language.

    Without arguments it is the command line's: LEXBUILD_HOME and LEXBUILD_DATABASE_URL.
    """

    def __init__(
        self,
        home: PathLike | None = None,
        database_url: str | None = None,
        quiet: bool = True,
        reader_url: str | None = None,
    ) -> None:
        self.home = Home.locate(home, database_url, reader_url)
        self.quiet = quiet
        self._loaded: PublishedModel | None = None

    @cached_property
    def database(self) -> Database:
        return with_indexed_lines(Database(self.home))

    @property
    def progress(self) -> "Progress":
        from lexbuild.progress import Progress

        return Progress(self.quiet)

    @property
    def nouns(self) -> "Nouns":
        from lexbuild.noun_api import Nouns

        return Nouns(self.database, self.progress, load_model=self.model)

    @property
    def verbs(self) -> "Verbs":
        from lexbuild.verb_api import Verbs

        return Verbs(self.database, self.progress, load_model=self.model)

    @property
    def dictionaries(self) -> "Dictionaries":
        from lexbuild.dictionary_api import Dictionaries

        return Dictionaries(self.database, self.progress)

    def cluster(self, scheduler: str | None) -> AbstractContextManager[None]:
        """Within this block, parsing and building run on the workers of a Dask scheduler."""
        from lexbuild.scheduling.cluster import on_cluster

        return on_cluster(scheduler, self.home, self.progress)

    def add_corpus(
        self,
        *paths: PathLike,
        name: str | None = None,
        lang: str | None = None,
        parser: str | None = None,
        encoding: str = "utf-8",
        text_column: str | None = None,
        reparse: bool = False,
        quotable: bool | None = None,
    ) -> "Added":
        """Load files and folders. Raises FilesRefused, once the others are in, if some are bad."""
        from lexbuild.corpus.loading import add_corpus

        files = [Path(path).expanduser() for path in paths]
        return add_corpus(
            self.database,
            files,
            name,
            lang,
            parser,
            encoding,
            self.progress,
            text_column,
            reparse,
            quotable,
        )

    def preview_corpus(
        self,
        *paths: PathLike,
        lang: str | None = None,
        encoding: str = "utf-8",
        text_column: str | None = None,
        reparse: bool = False,
    ) -> "Preview":
        """A few sentences as `add_corpus` would store them. Nothing is stored."""
        from lexbuild.corpus.catalogue import choose_language
        from lexbuild.corpus.passages import ReadingOptions
        from lexbuild.corpus.preview import preview_corpus
        from lexbuild.languages import load_language

        with self.database.snapshot() as connection:
            language = load_language(choose_language(connection, lang))
        options = ReadingOptions(language, encoding, text_column, reparse)
        return preview_corpus([Path(path).expanduser() for path in paths], options)

    def corpora(self) -> list["Corpus"]:
        from lexbuild.store.corpora import list_corpora

        with self.database.snapshot() as connection:
            return list_corpora(connection)

    def edit_corpus(self, name: str, *, quotable: bool) -> None:
        """Say whether exports may quote a corpus, even one that has been removed."""
        from lexbuild.store.quoting import require_known_corpus, set_quotable

        with self.database.engine.begin() as connection:
            require_known_corpus(connection, name)
            set_quotable(connection, name, quotable)

    def remove_corpus(self, name: str, purge: bool = False) -> "Removed":
        """Take a corpus out of later builds, and say where it is still quoted.

        `purge` erases its text from those places at once, even if it was removed earlier.
        """
        from lexbuild.curation.removal import remove_corpus

        return remove_corpus(self.database, name, purge)

    def build(self, *, full: bool = False, **settings: Any) -> "Built":
        """Build and publish. The keywords are those of lexbuild.toml, and override it.

        Raises Held if it loses more than `max_loss` allows. A `full` build copies no entry.
        """
        from lexbuild.settings import read_settings

        chosen = read_settings(self.home.settings_file, settings)
        from lexbuild.pipeline.building import build_lexicon

        return build_lexicon(self.database, chosen, self.progress, full=full)

    @property
    def language(self) -> str:
        """Its ISO 639 code."""
        from lexbuild.corpus.catalogue import choose_language

        with self.database.snapshot() as connection:
            return choose_language(connection, None)

    def entries(self, lemma: str, release: str | None = None) -> list[Entry]:
        """The verb, the noun, or both."""
        with self.database.snapshot(release) as connection:
            require_published(connection)
            return look_up(connection, lemma)

    def sql(
        self, query: str, parameters: Parameters = None, release: str | None = None
    ) -> list[dict[str, Any]]:
        """Run one read-only statement. Parameters are psycopg's: %s or %(name)s.

        A column that repeats a name gets its number too: lemma, then lemma_2.
        """
        with self.stream_sql(query, parameters, release) as result:
            return list(as_records(result.columns, result.rows))

    def stream_sql(
        self, query: str, parameters: Parameters = None, release: str | None = None
    ) -> AbstractContextManager[Result]:
        return run_query(self.database.reader_url, query, parameters, release)

    def decide(
        self,
        *changes: "Change",
        author: str | None = None,
        reason: str = "",
        versions: "Versions | None" = None,
        preview: bool = False,
    ) -> "Outcome":
        """Record changes of `lexbuild.curation.changes`, all or none.

        Raises Conflict if a sense or entry in `versions` has been changed since that version.
        """
        from lexbuild.curation.service import decide, sign

        read = {} if versions is None else versions
        return decide(self.database, changes, sign(author, reason), read, preview, self.model)

    def undo(
        self,
        decision_id: int | None = None,
        author: str | None = None,
        reason: str = "",
        preview: bool = False,
        versions: "Versions | None" = None,
    ) -> "Outcome":
        """Take back a decision and those recorded with it; by default, the author's last.

        Raises Conflict if that would replace later work, unless `versions` shows it was read.
        """
        from lexbuild.curation.service import sign, undoing

        with self.database.snapshot() as connection:
            undos = undoing(connection, decision_id, sign(author).author)
        return self.decide(*undos, author=author, reason=reason, versions=versions, preview=preview)

    def import_dictionary(
        self,
        path: PathLike,
        author: str | None = None,
        encoding: str = "utf-8",
        preview: bool = False,
        *,
        skip_bad_rows: bool = False,
        credit: str | None = None,
    ) -> "Imported":
        """Make a dictionary's senses the lexicon's own, with their examples and frames."""
        from lexbuild.curation.sense_import import ImportOptions, import_dictionary

        options = ImportOptions(encoding, preview, skip_bad_rows, credit)
        return import_dictionary(self.database, Path(path), author, options, self.progress)

    def assign_senses(self, lemma: str | None = None, limit: int | None = None) -> int:
        """Give senses to the occurrences outside the sample, of one verb or all, and count them."""
        from lexbuild.tagging.assignment import assign_senses

        with self.database.engine.connect() as connection:
            return assign_senses(connection, self.model(connection), lemma, limit, self.progress)

    def propose_references(self, lemma: str) -> list[ProposedReference]:
        """The senses of other verbs that are most like each sense of this one."""
        with self.database.snapshot() as connection:
            return propose_references(connection, look_up_verb(connection, lemma).lemma)

    def review_queue(
        self,
        headwords: Iterable[str] | None = None,
        assignee: str | None = None,
        status: str | None = None,
        limit: int | None = None,
    ) -> list[dict[str, Any]]:
        """The senses that most need an editor, the most urgent first."""
        from lexbuild.curation.review import most_urgent, review_filters

        filters = review_filters(lemmas=headwords, assignee=assignee, status=status)
        with self.database.snapshot() as connection:
            return [item._asdict() for item in most_urgent(connection, filters, limit)]

    def release(self, name: str, author: str | None = None, note: str = "") -> None:
        """Freeze the curated lexicon under a name."""
        from lexbuild.curation.releases import make_release
        from lexbuild.curation.service import sign

        make_release(self.database, name, sign(author, note))

    def diff(
        self, old: int | str | None = None, new: int | str | None = None
    ) -> list["Difference"]:
        """Between build ids or release names; by default, from the previous build to this one."""
        from lexbuild.curation.differences import compare

        with self.database.snapshot() as connection:
            return compare(connection, old, new)

    def publish(self, build_id: int) -> None:
        """Publish a build that was held back, or an earlier one again, with today's decisions."""
        from lexbuild.pipeline.publishing import publish_again

        publish_again(self.database, build_id, self.progress)

    def tag(self, text: str, parser: str | None = None) -> list["Tagged"]:
        """Label plain text or CoNLL-U."""
        return list(self._tag(text, parser))

    def tag_file(
        self,
        path: PathLike,
        parser: str | None = None,
        encoding: str = "utf-8",
        text_column: str | None = None,
        reparse: bool = False,
    ) -> Iterator["Tagged"]:
        """Label a file in any format that `add_corpus` reads."""
        return self._tag(Path(path).expanduser(), parser, encoding, text_column, reparse)

    def similar(
        self, query: str, limit: int = 10, all_lemmas: bool = False, parser: str | None = None
    ) -> list["Neighbour"]:
        """The contexts nearest to a sentence with one [word] marked, or to an occurrence id."""
        from lexbuild.tagging.similar import find_similar

        with self.database.snapshot() as connection:
            return find_similar(
                connection, self.model(connection), query, limit, all_lemmas, parser
            )

    def export(
        self,
        format: str,
        path: PathLike,
        profile: PathLike | None = None,
        release: str | None = None,
        *,
        overwrite: bool = False,
        **filters: Any,
    ) -> "Exported":
        """Write one state of the lexicon. The filters are those of a profile, and override it.

        Without `overwrite`, it replaces only earlier exports in which nobody's work would be lost.
        """
        from lexbuild.exchange.exporting import export_lexicon
        from lexbuild.exchange.selection import choose_selection

        return export_lexicon(
            self.database,
            format,
            Path(path).expanduser(),
            choose_selection(profile, filters),
            release=release,
            overwrite=overwrite,
            progress=self.progress,
        )

    def import_senses(
        self,
        path: PathLike,
        author: str | None = None,
        reason: str = "",
        encoding: str | None = None,
        preview: bool = False,
    ) -> list["EditedRow"]:
        """Record the edits made to an exported senses table, all or none, and return them."""
        from lexbuild.curation.importing import import_senses

        file = Path(path).expanduser()
        return import_senses(self.database, file, author, reason, encoding, preview)

    def run_job(self, path: PathLike) -> "JobReport":
        """Do what a job file says, now. Raises Held, or Unavailable while another job runs."""
        from lexbuild.scheduling.job_file import read_job
        from lexbuild.scheduling.running import run_job

        job = read_job(Path(path).expanduser())
        return run_job(self.database, job, self.progress)

    def backup(self, path: PathLike) -> None:
        """Write everything but the vectors and indexes, which a build makes again."""
        from lexbuild.store.backup import write_backup

        for warning in write_backup(self.database, Path(path).expanduser()):
            self.progress.say(warning)

    def restore(self, path: PathLike) -> None:
        """Fill this lexicon, which must be empty, from a backup."""
        from lexbuild.store.backup import restore_backup

        for note in restore_backup(self.database, Path(path).expanduser()):
            self.progress.say(note)
        with_indexed_lines(self.database)

    def stop(self) -> bool:
        """Stop the embedded server, and say whether it was running. Any later call restarts it."""
        from lexbuild.store.server import Server

        self.__dict__.pop("database", None)
        return not self.home.database_url and Server(self.home.folder("database")).stop()

    def take_over(self) -> None:
        """Start the embedded server on this host, after the host that ran it has crashed."""
        from lexbuild.store.server import Server

        if self.home.database_url:
            raise LexbuildError("This lexicon is on an external server, which any host can use.")
        Server(self.home.folder("database")).take_over()

    def model(self, connection: Connection) -> "PublishedModel":
        from lexbuild.tagging.model import PublishedModel

        build = require_published(connection)
        if self._loaded is None or self._loaded.build.token != build.token:
            self._loaded = PublishedModel(self.home, connection, build)
        self._loaded.refresh_vectors(connection)
        return self._loaded

    def _tag(self, source: Path | str, parser: str | None, *reading: Any) -> Iterator["Tagged"]:
        from lexbuild.tagging.labelling import tag_source

        with self.database.snapshot() as connection:
            model = self.model(connection)
            yield from tag_source(connection, model, source, parser, *reading)
