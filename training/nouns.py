"""Make the shipped noun heads and their cues: `python -m training.nouns --home HOME_FOLDER`.

The heads read one file of the tuned encoder's weights, so they must be made again when it changes.
"""

from pathlib import Path
from typing import Annotated

import typer

from lexbuild import Lexicon
from lexbuild.methods.encoding.tuned import is_tuned
from lexbuild.methods.nouns.supervision import SHIPPED_HEADS
from lexbuild.store.builds import require_published

Home = Annotated[
    Path,
    typer.Option(exists=True, file_okay=False, help="A large French lexicon, built by default."),
]
Data = Annotated[Path, typer.Option(exists=True, file_okay=False, help="The public data.")]


def make_heads(
    home: Home, data: Data = Path("../shared/data"), heads: Path = SHIPPED_HEADS
) -> None:
    """Train on FrSemCor's training part, with the seeds and the unlabelled nouns of a lexicon."""
    lexicon = Lexicon(home)
    with lexicon.database.snapshot() as connection:
        build = require_published(connection)
    if build.language != "fr" or not is_tuned(build.encoder):
        raise SystemExit(f"{home} must be a French lexicon, built with the tuned encoder.")
    lexicon.nouns.train(data / "gold/frsemcor-train.conllu", heads)
    print(f"Wrote {heads}. Build again to use it.")


if __name__ == "__main__":
    typer.run(make_heads)
