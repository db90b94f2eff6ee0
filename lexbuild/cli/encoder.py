"""lexbuild encoder."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lexbuild.cli.options import open_lexicon

if TYPE_CHECKING:
    from lexbuild.methods.tuning.checking import EncoderCheck

_VERDICTS = {
    "better": "Training helped.",
    "unclear": "Training made no clear difference: chance could explain this. You may as well keep "
    "the shipped encoder until you have approved more senses.",
    "worse": "Training made it worse. Keep the shipped encoder.",
}

app = typer.Typer(help="Train the encoder on your own senses.", no_args_is_help=True)


@app.command()
def train(
    output: Annotated[Path, typer.Option("--output", "-o", help="A new .safetensors file.")],
    steps: Annotated[int | None, typer.Option(help="Default: by the number of verbs.")] = None,
) -> None:
    """Train the shipped encoder further, on approved senses and on the lines that you placed."""
    trained = open_lexicon().verbs.train_encoder(output, steps)
    _print_check(trained.check)
    print("To use it, put this under [build] in lexbuild.toml, and build again:")
    print(f"encoder = {json.dumps(str(trained.path), ensure_ascii=False)}")


def _print_check(check: "EncoderCheck") -> None:
    lines = check.held_out_lines
    print(f"Of {lines:,} lines that were held out of training:")
    measures = {
        "nearest to the sense that you gave them": check.nearest,
        "close to that sense and to no other": check.distinct,
    }
    for name, right in measures.items():
        print(f"  {name}: {right.before / lines:.0%} before, {right.after / lines:.0%} after")
    print(_VERDICTS[check.verdict])
    if check.nouns:
        share = check.nouns_in_same_class / check.nouns
        print(f"Of {check.nouns:,} uses of nouns, {share:.0%} keep their class.")
    if check.other_verbs:
        print(
            f"{check.other_verbs:,} uses of other verbs have a likeness of "
            f"{check.other_verbs_likeness:.3f} to what they were, where 1 is unchanged."
        )
