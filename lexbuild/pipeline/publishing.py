"""Make a build the lexicon, with every decision in it, or hold it back."""

from sqlalchemy import Connection

from lexbuild.curation.replay import catch_up
from lexbuild.errors import Held, LexbuildError
from lexbuild.pipeline.dictionaries import link_published
from lexbuild.pipeline.line_index import index_lines
from lexbuild.pipeline.losses import reason_to_hold, update_yardsticks
from lexbuild.progress import Progress
from lexbuild.settings import Settings
from lexbuild.store import build_status
from lexbuild.store.assignments import verbs_with_assignments
from lexbuild.store.collocates import drop_other_indexes
from lexbuild.store.database import Database
from lexbuild.store.decisions import lock_decisions
from lexbuild.store.kept_builds import kept_build_ids
from lexbuild.store.registry import register_published_senses
from lexbuild.store.withdrawing import delete_withdrawn_files
from lexbuild.store.yardsticks import accept_every_loss, add_yardstick
from lexbuild.tagging.assigned_lines import apply_assignments


def hold_or_publish(
    connection: Connection, build_id: int, last_decision_id: int, settings: Settings
) -> Held | None:
    """Commit a new build's rows together with its status."""
    build_status.gather_statistics(connection)
    catch_up(connection, build_id)
    reason = reason_to_hold(connection, build_id, settings)
    build_status.finish_build(connection, build_id, last_decision_id)
    if reason is not None:
        build_status.hold_build(connection, build_id, reason)
        connection.commit()
        return Held(build_id, reason)
    update_yardsticks(connection, build_id, settings)
    _publish(connection, build_id)
    return None


def publish_again(database: Database, build_id: int, progress: Progress) -> None:
    with database.writer() as connection:
        kept = kept_build_ids(connection)
        if build_id not in kept:
            listed = ", ".join(map(str, kept)) or "none"
            raise LexbuildError(f"Build {build_id} is not kept. The kept builds are: {listed}.")
        catch_up(connection, build_id)
        accept_every_loss(connection)
        add_yardstick(connection, build_id)
        _publish(connection, build_id)
        link_published(connection, database.home, progress)


def _publish(connection: Connection, build_id: int) -> None:
    index_lines(connection, build_id)
    register_published_senses(connection, build_id)
    # Editors wait only for the entries that they changed since the caller caught up.
    lock_decisions(connection)
    catch_up(connection, build_id)
    for lemma in verbs_with_assignments(connection):
        apply_assignments(connection, build_id, lemma)
    build_status.mark_published(connection, build_id)
    drop_other_indexes(connection, build_id)
    delete_withdrawn_files(connection)
    connection.commit()
