"""lexbuild frame and lexbuild slot."""

from typing import Annotated

import typer

from lexbuild.cli.deciding import Text, decision, pairs
from lexbuild.model import changes
from lexbuild.model.changes import Change
from lexbuild.model.frame_changes import ALTERNATIONS, FUNCTIONS, MOODS, PASSIVES, ROLES

frames = typer.Typer(help="Correct the frames of a sense.", no_args_is_help=True)
slots = typer.Typer(help="Correct the slots of a frame.", no_args_is_help=True)

Idiom = Annotated[str | None, typer.Option(help="The expression that the frame belongs to.")]
Types = Annotated[
    list[str] | None, typer.Option("--type", help="As in obj=person,animal. May be repeated.")
]
Auxiliary = Annotated[str | None, typer.Option(help="As in être, or avoir/être.")]
Mood = Annotated[str | None, typer.Option(help=f"Of the clause: {', '.join(MOODS)} or none.")]
Passives = Annotated[str | None, typer.Option(help=f"Some of {','.join(PASSIVES)}; or none.")]
LinkedFrame = Annotated[str | None, typer.Option(help="Default: the first of its sense.")]


def _types(given: list[str] | None) -> dict[str, list[str]]:
    by_slot = pairs(given, example="obj=person,animal")
    return {slot: names.split(",") for slot, names in by_slot.items()}


def _listed(given: str | None) -> list[str] | None:
    return None if given is None else given.split(",")


@frames.command("accept")
@frames.command("add")
@decision
def accept_frame(
    sense: int, frame: str, idiom: Idiom = None, pattern: Text = None, types: Types = None
) -> list[Change]:
    """Keep a frame in a sense, even if the corpus lacks it, and find the lines that have it."""
    return [
        changes.EditFrame(sense, frame, idiom, accepted=True, pattern=pattern, types=_types(types))
    ]


@frames.command("reject")
@decision
def reject_frame(sense: int, frame: str, idiom: Idiom = None) -> list[Change]:
    """Take a frame out of a sense, and out of the verb if no other sense has it."""
    return [changes.EditFrame(sense, frame, idiom, accepted=False)]


@frames.command("edit")
@decision
def edit_frame(
    sense: int,
    frame: str,
    idiom: Idiom = None,
    pattern: Text = None,
    types: Types = None,
    auxiliary: Auxiliary = None,
    mood: Mood = None,
    passives: Passives = None,
) -> list[Change]:
    """Correct a frame's pattern, types, auxiliary, mood or passives."""
    change = changes.EditFrame(
        sense,
        frame,
        idiom,
        pattern=pattern,
        types=_types(types),
        auxiliary=auxiliary,
        mood=mood,
        passives=_listed(passives),
    )
    return [change]


@frames.command()
@decision
def link(
    sense: int,
    other_sense: int,
    frame: LinkedFrame = None,
    other_frame: LinkedFrame = None,
    kind: Annotated[
        str, typer.Option(help=f"{', '.join(ALTERNATIONS)}, or your own. An empty one unlinks.")
    ] = "causative",
    idiom: Idiom = None,
    other_idiom: Idiom = None,
) -> list[Change]:
    """Say that two senses of a verb alternate, or two frames: casser qqch, qqch casse."""
    change = changes.LinkFrames(
        sense, frame, other_sense, other_frame, kind=kind, idiom=idiom, other_idiom=other_idiom
    )
    return [change]


@slots.command("edit")
@decision
def edit_slot(
    sense: int,
    frame: str,
    slot: str,
    idiom: Idiom = None,
    role: Annotated[str | None, typer.Option(help=f"{', '.join(ROLES)}, or your own.")] = None,
    function: Annotated[str | None, typer.Option(help=f"{', '.join(FUNCTIONS)} or none.")] = None,
    optional: Annotated[bool | None, typer.Option("--optional/--required")] = None,
    control: Annotated[
        str | None, typer.Option(help="The slot that supplies an infinitive's subject.")
    ] = None,
    realisations: Annotated[str | None, typer.Option(help="As in noun,infinitive.")] = None,
    pronominalisation: Annotated[str | None, typer.Option(help="As in lui, or none.")] = None,
    types: Annotated[
        str | None, typer.Option("--types", "--type", help="As in person,animal.")
    ] = None,
) -> list[Change]:
    """Correct what is printed about a slot. An empty text gives the corpus's fact back."""
    change = changes.EditSlot(
        sense,
        frame,
        slot,
        idiom=idiom,
        role=role,
        function=function,
        optional=optional,
        control=control,
        realisations=_listed(realisations),
        pronominalisation=pronominalisation,
        types=_listed(types),
    )
    return [change]
