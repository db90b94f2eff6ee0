"""What every stage of one build works with."""

from dataclasses import dataclass

from sqlalchemy import Connection

from lexbuild.build.sampling import Plan
from lexbuild.encoding.vectors import VectorStore
from lexbuild.home import Home
from lexbuild.languages import Language
from lexbuild.progress import Progress
from lexbuild.settings import Settings


@dataclass(frozen=True)
class Run:
    id: int
    token: str
    home: Home
    connection: Connection
    """Stages write in its transaction, which commits when the build is published."""
    settings: Settings
    language: Language
    plan: Plan
    encoder_key: str
    vectors: VectorStore
    progress: Progress
