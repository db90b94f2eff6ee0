"""Keep and load the spaces in which a build compares its verbs, and its nouns."""

from sqlalchemy import Connection

from lexbuild.methods.senses.space import Space
from lexbuild.model.headword import PartOfSpeech
from lexbuild.store.arrays import load_model, save_model


def save_space(connection: Connection, build_id: int, pos: PartOfSpeech, space: Space) -> None:
    save_model(connection, build_id, f"{pos} space", space._asdict())


def load_space(connection: Connection, build_id: int, pos: PartOfSpeech) -> Space | None:
    """None if the build has no entry of that part of speech."""
    arrays = load_model(connection, build_id, f"{pos} space")
    if not arrays:
        return None
    # Earlier versions stored other arrays beside these.
    return Space(**{name: array for name, array in arrays.items() if name in Space._fields})
