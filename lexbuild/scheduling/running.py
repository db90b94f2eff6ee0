"""Run a job: load what has changed, build if anything has, release, and export."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from lexbuild.corpus.loading import FilesRefused, add_corpus
from lexbuild.curation.releases import make_release
from lexbuild.curation.service import sign
from lexbuild.digests import digest, program_digest
from lexbuild.errors import Held
from lexbuild.exchange.exporting import export_lexicon
from lexbuild.exchange.protection import InTheWay
from lexbuild.names import escape_controls
from lexbuild.pipeline.inputs import inputs_digest
from lexbuild.progress import Progress
from lexbuild.scheduling.cluster import on_cluster
from lexbuild.scheduling.job_file import Job, JobExport, Watched
from lexbuild.scheduling.watching import withdraw_vanished
from lexbuild.settings import read_settings, read_table
from lexbuild.store.builds import last_finished
from lexbuild.store.database import Database
from lexbuild.store.decisions import last_decision_id
from lexbuild.store.jobs import exported_inputs, remember_export, running_the_only_job
from lexbuild.store.quoting import quoting_state
from lexbuild.store.releases import find_release, find_release_by
from lexbuild.store.state import read_state


@dataclass
class JobReport:
    loaded_files: int = 0
    removed_files: int = 0
    refused: list[str] = field(default_factory=list)
    build_id: int | None = None
    """None if nothing was new."""
    release: str | None = None
    exported: list[Path] = field(default_factory=list)


def run_job(database: Database, job: Job, progress: Progress) -> JobReport:
    steps = _JobSteps(database, progress)
    with running_the_only_job(database), on_cluster(job.scheduler, database.home, progress):
        if job.corpora:
            steps.load(job.corpora)
        if job.settings is not None:
            steps.build(job.settings)
        if job.release:
            time_zone = ZoneInfo(job.schedule.time_zone) if job.schedule else None
            name = datetime.now(time_zone).strftime(job.release)
            steps.release(name, author=f"job {job.name}")
        steps.export_all(job.exports)
    return steps.report


class _JobSteps:
    """Each step does only what is new, and notes it in the report."""

    def __init__(self, database: Database, progress: Progress) -> None:
        self.database = database
        self.progress = progress
        self.report = JobReport()

    def load(self, corpora: list[Watched]) -> None:
        report = self.report
        report.removed_files = withdraw_vanished(self.database, corpora)
        for corpus in corpora:
            self._load_corpus(corpus)
        self.progress.say(
            f"{report.loaded_files:,} files loaded, {report.removed_files:,} removed."
        )

    def _load_corpus(self, corpus: Watched) -> None:
        try:
            added = add_corpus(
                self.database,
                [corpus.path],
                name=corpus.name,
                progress=self.progress,
                **corpus.options,
            )
        except FilesRefused as error:
            added = error.added
            self.progress.say(str(error))
        for problem in added.problems:
            self.progress.say(f"Set aside: {escape_controls(problem)}")
        self.report.loaded_files += added.files
        self.report.refused += added.refused

    def build(self, overrides: dict[str, Any]) -> None:
        """Unless the last build was made from the same corpora, settings and decisions."""
        settings = read_settings(self.database.home.settings_file, overrides)
        with self.database.snapshot() as connection:
            inputs = inputs_digest(connection, settings)
            decision_id = last_decision_id(connection)
            last = last_finished(connection)
        if last and last.inputs == inputs and last.last_decision_id == decision_id:
            if last.status != "held":
                self.progress.say(f"Nothing is new since build {last.id}.")
                return
            if last.max_loss == settings.max_loss:
                raise Held(last.id, last.error)

        # Only here, so that a job with nothing to build does not wait for torch.
        from lexbuild.pipeline.building import build_lexicon

        built = build_lexicon(self.database, settings, self.progress)
        self.progress.say(built.summary)
        self.report.build_id = built.id

    def release(self, name: str, author: str) -> None:
        """Unless the name is taken, or the lexicon is as it was when the job last released it."""
        with self.database.snapshot() as connection:
            state = read_state(connection)
            standing = find_release(connection, name) or find_release_by(
                connection, author, build_id=state.build_id, last_decision_id=state.last_decision_id
            )
        if standing:
            self.progress.say(f"The release {standing.name} stands.")
            self.report.release = standing.name
        else:
            make_release(self.database, name, sign(author))
            self.progress.say(f"Released {name}.")
            self.report.release = name

    def export_all(self, exports: list[JobExport]) -> None:
        """A file that somebody is editing does not hold up the other exports."""
        refusals = []
        for export in exports:
            try:
                self._export(export)
            except InTheWay as refusal:
                refusals.append(str(refusal))
        if refusals:
            raise InTheWay("\n".join(refusals))

    def _export(self, export: JobExport) -> None:
        """Unless the file is there, and was written from the same inputs."""
        release = self.report.release
        path = Path(str(export.path).replace("{release}", release or ""))
        settings_file = self.database.home.settings_file
        imprint = [read_table(settings_file, "export"), read_table(settings_file, "fields")]
        with self.database.snapshot(release) as connection:
            quoting = quoting_state(connection, export.selection.unquoted_corpora)
            inputs = digest(read_state(connection), quoting, export, imprint, program_digest())
            if path.exists() and exported_inputs(connection, path) == inputs:
                return
        export_lexicon(
            self.database,
            export.format,
            path,
            export.selection,
            release=release,
            overwrite=export.overwrite,
            progress=self.progress,
        )
        with self.database.engine.begin() as connection:
            remember_export(connection, path, inputs)
        self.progress.say(f"Wrote {path}.")
        self.report.exported.append(path)
