"""The last stage: index the build's contexts, so that similar ones can be found."""

import shutil

from lexbuild.files import writing
from lexbuild.model.headword import HEADWORD_POS, NOUN
from lexbuild.pipeline.run import Run
from lexbuild.pipeline.spaces import learn_space
from lexbuild.tagging.context_index import encoded_contexts, index_path, write_index
from lexbuild.tagging.spaces import load_space, save_space


def write_indexes(run: Run) -> None:
    if any(entry.pos == NOUN for entry in run.plan.entries):
        save_space(run.connection, run.id, NOUN, learn_space(run.plan.nouns, run.vectors))
    _index_contexts(run)


def copy_indexes(run: Run, earlier_token: str) -> None:
    """For a build that has the contexts and the spaces of an earlier one."""
    folder = run.home.folder("index")
    if (folder / earlier_token).exists():
        with writing(folder / run.token):
            shutil.copytree(folder / earlier_token, folder / run.token)
    else:
        _index_contexts(run)


def _index_contexts(run: Run) -> None:
    for pos in HEADWORD_POS:
        space = load_space(run.connection, run.id, pos)
        if space is not None:
            spans = encoded_contexts(run.connection, run.id, pos, run.vectors)
            write_index(index_path(run.home, run.token, pos), pos, spans, run.vectors, space)
