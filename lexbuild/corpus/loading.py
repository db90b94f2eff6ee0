"""Add files to a corpus. Each file is loaded whole, in a transaction of its own, or not at all."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path

from sqlalchemy import Connection, Insert, select, text
from sqlalchemy.dialects.postgresql import insert

from lexbuild.corpus.analysis import Analyser, SetAside
from lexbuild.corpus.batches import Batch, Known, Prepared, prepare, read_batches
from lexbuild.corpus.catalogue import choose_language
from lexbuild.corpus.sources import find_files
from lexbuild.corpus.store import remove_sources, settled_sentences, store_sentences
from lexbuild.db import tables
from lexbuild.db.database import Database, copy_rows
from lexbuild.errors import LexbuildError
from lexbuild.files import plain_name, printable
from lexbuild.parallel import map_in_order
from lexbuild.progress import Progress
from lexbuild.sentence import sentence_id

_BYTES_WORTH_WORKERS = 150_000
_SET_ASIDE_LISTED = 20

Results = list[Prepared | Known | SetAside]


@dataclass
class Added:
    corpus: str
    files: int = 0
    unchanged_files: int = 0
    sentences: int = 0
    new_sentences: int = 0
    set_aside: int = 0
    problems: list[str] = field(default_factory=list)
    """The first of the sentences set aside: file, line and reason."""
    refused: list[str] = field(default_factory=list)
    """For each file that was refused, why."""


class FilesRefused(LexbuildError):
    """Some files were refused. `added` says what became of the others."""

    def __init__(self, added: Added) -> None:
        super().__init__("\n".join(f"Refused: {reason}" for reason in added.refused))
        self.added = added


class _Refusal(Exception):
    """A fault of one file, which does not stop the others."""


def add_corpus(
    database: Database,
    paths: Sequence[Path],
    name: str | None,
    language: str | None,
    parser: str | None,
    encoding: str,
    progress: Progress,
) -> Added:
    found = find_files(paths)
    if found.skipped:
        progress.say(
            f"Skipping {len(found.skipped)} files that are not corpora: {found.skipped[0]}…"
        )
    name = (plain_name(paths[0].resolve()) if name is None else printable(name)).strip()
    if not name:
        raise LexbuildError("A corpus needs a name: give --name.")
    with database.writer() as connection:
        analyser = Analyser(choose_language(connection, language), parser)
        loader = _Loader(connection, Added(name), analyser, encoding)
        loader.load(loader.changed(found.files), progress)
        if loader.added.files:
            connection.execute(text("ANALYZE lexbuild.occurrence, lexbuild.sentence"))
            connection.execute(text("ANALYZE lexbuild.document_sentence, lexbuild.document"))
            connection.commit()
    if loader.added.refused:
        raise FilesRefused(loader.added)
    return loader.added


@dataclass
class _Loader:
    connection: Connection
    added: Added
    analyser: Analyser
    encoding: str

    @property
    def reading(self) -> str:
        return f"{self.analyser.parser} {self.encoding.lower()}"

    def changed(self, files: Iterable[Path]) -> dict[Path, str]:
        """The files that are new to the database, each with the digest of its bytes."""
        source = tables.source.c
        stored = self.connection.execute(select(source.digest, source.reading, source.path)).all()
        seen = {digest for digest, reading, _ in stored if reading == self.reading}
        digest_at = {path: digest for digest, _, path in stored}
        changed = {}
        for path in files:
            try:
                with path.open("rb") as file:
                    digest = hashlib.file_digest(file, "sha256").hexdigest()
            except OSError as error:
                self.added.refused.append(f"{path} cannot be read: {error.strerror}.")
                continue
            if digest in seen and digest_at.get(printable(str(path)), digest) == digest:
                self.added.unchanged_files += 1
            else:
                changed[path] = digest
                seen.add(digest)
        return changed

    def load(self, digests: dict[Path, str], progress: Progress) -> None:
        size = sum(path.stat().st_size for path in digests)
        work = partial(prepare, self.analyser)
        results = map_in_order(work, self._batches(digests), size > _BYTES_WORTH_WORKERS)
        with progress.bar(f"Loading {len(digests)} files", size, "bytes") as bar:
            behind = 0

            def counted(
                results: Iterable[tuple[Batch, Results]],
            ) -> Iterator[tuple[Batch, Results]]:
                for batch, result in results:
                    yield batch, result
                    bar.update(behind + batch.position - bar.n)

            for path, batches in groupby(counted(results), lambda pair: pair[0].path):
                try:
                    self._load_file(path, digests[path], batches)
                    self.connection.commit()
                except _Refusal as error:
                    self.connection.rollback()
                    self.added.refused.append(str(error))
                behind += path.stat().st_size
            bar.update(size - bar.n)

    def _batches(self, paths: Iterable[Path]) -> Iterator[Batch]:
        for path in paths:
            for batch in read_batches(path, self.analyser.language, self.encoding):
                raw = [p.content for p in batch.passages if isinstance(p.content, str)]
                yield batch._replace(known=self._settled(map(sentence_id, raw))) if raw else batch

    def _settled(self, ids: Iterable[int]) -> frozenset[int]:
        return frozenset(settled_sentences(self.connection, ids, self.analyser.parser))

    def _load_file(self, path: Path, digest: str, batches: Iterable[tuple[Batch, Results]]) -> None:
        source = _Source(self.connection, self._corpus_id(), path)
        new = set_aside = 0
        problems: list[str] = []
        for batch, results in batches:
            if batch.refusal:
                raise _Refusal(batch.refusal)
            known = {result.id for result in results if isinstance(result, Known)}
            # Sentences seen in a file that has since been refused or replaced are gone again.
            if known and (settled := self._settled(known)) != known:
                results = prepare(self.analyser, batch._replace(known=settled))
            prepared = [result for result in results if isinstance(result, Prepared)]
            new += store_sentences(self.connection, prepared, self.analyser.parser)
            source.link(batch, results)
            bad = [result for result in results if isinstance(result, SetAside)]
            set_aside += len(bad)
            listed = bad[: _SET_ASIDE_LISTED - len(problems)]
            problems += [f"{path}, line {line}: {reason}" for line, reason in listed]
            if set_aside > source.sentences and (batch.last or set_aside > 100):
                raise _Refusal(f"Most of the file is malformed. {problems[0]}.")
        if not source.sentences:
            raise _Refusal(f"{path} is empty.")
        source.finish(digest, self.reading)
        self.added.files += 1
        self.added.sentences += source.sentences
        self.added.new_sentences += new
        self.added.set_aside += set_aside
        self.added.problems += problems[: _SET_ASIDE_LISTED - len(self.added.problems)]

    def _corpus_id(self) -> int:
        values = {"name": self.added.corpus, "language": self.analyser.language}
        upsert = (
            insert(tables.corpus).values(values).on_conflict_do_update(None, ["name"], None, values)
        )
        return int(self.connection.execute(upsert.returning(tables.corpus.c.id)).scalar_one())


class _Source:
    """The rows that tie a file's sentences to its documents, while it is being loaded."""

    def __init__(self, connection: Connection, corpus_id: int, path: Path) -> None:
        self.connection, self.path = connection, path
        self.sentences = self.words = 0
        self.document_id: int | None = None
        # The file's earlier version holds its path until this one is whole.
        unnamed = {"path": "", "digest": "", "reading": "", "sentences": 0, "words": 0}
        self.id = self._insert(tables.source.insert().values(corpus_id=corpus_id, **unnamed))

    def link(self, batch: Batch, results: Results) -> None:
        links = []
        for passage, result in zip(batch.passages, results, strict=True):
            if passage.document is not None or self.document_id is None:
                name = printable(passage.document or "") or plain_name(self.path)
                self.document_id = self._insert(
                    tables.document.insert().values(source_id=self.id, name=name)
                )
            if not isinstance(result, SetAside):
                links.append((result.id, self.document_id, self.sentences))
                self.sentences += 1
                self.words += result.text.count(" ") + 1
        copy_rows(self.connection, tables.document_sentence, links)

    def finish(self, digest: str, reading: str) -> None:
        """Take the place of the earlier version, by path or by content."""
        source, path = tables.source.c, printable(str(self.path))
        earlier = select(source.id).where((source.path == path) | (source.digest == digest))
        if ids := self.connection.scalars(earlier).all():
            remove_sources(self.connection, ids)
        counts = {"sentences": self.sentences, "words": self.words}
        named = tables.source.update().values(path=path, digest=digest, reading=reading, **counts)
        self.connection.execute(named.where(source.id == self.id))
        unused = tables.corpus.c.id.not_in(select(source.corpus_id))
        self.connection.execute(tables.corpus.delete().where(unused))

    def _insert(self, statement: Insert) -> int:
        return int(self.connection.execute(statement.returning(statement.table.c.id)).scalar_one())
