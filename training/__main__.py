"""The commands: `python -m training make` and `python -m training evaluate`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from lexbuild.methods.encoding.devices import choose_device
from lexbuild.methods.encoding.tuned import TUNED_FILE, Tuning
from lexbuild.methods.tuning.weights import load_weights
from training.evaluation import evaluate
from training.making import make_weights
from training.prepare import prepare
from training.words import Words

Home = Annotated[
    Path, typer.Option(exists=True, file_okay=False, help="A home with the reference corpus.")
]
Work = Annotated[Path, typer.Option(help="Where the data is kept, split into pieces.")]
Data = Annotated[Path, typer.Option(exists=True, file_okay=False, help="The public data.")]
Device = Annotated[str, typer.Option(help="auto, cpu or cuda.")]

_DATA = Path("../shared/data")

app = typer.Typer(add_completion=False, no_args_is_help=True)


@app.command("make")
def make_command(
    home: Home, work: Work, data: Data = _DATA, weights: Path = TUNED_FILE, device: Device = "auto"
) -> None:
    """Train the encoder. Write its weights and print its figures."""
    prepare(data, home, work)
    figures = make_weights(Words.load(work), weights, choose_device(device))
    print(json.dumps(figures, indent=2))


@app.command("evaluate")
def evaluate_command(
    home: Home, work: Work, data: Data = _DATA, weights: Path = TUNED_FILE, device: Device = "auto"
) -> None:
    """Print the figures of a file of weights on the development sets, at the file's own cut."""
    tuning = Tuning(weights)
    network = load_weights(tuning).to(choose_device(device))
    prepare(data, home, work)
    figures = evaluate(network, Words.load(work), cut=tuning.cut)
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    app()
