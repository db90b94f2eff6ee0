"""Decide what a build's nouns are learnt from: which seeds, which heads and which list."""

from pathlib import Path
from typing import NamedTuple

from lexbuild import languages
from lexbuild.errors import LexbuildError
from lexbuild.methods.encoding.identity import EncoderIdentity
from lexbuild.methods.nouns.heads import Heads
from lexbuild.methods.nouns.inventory import identify
from lexbuild.methods.nouns.likely_classes import LikelyClasses, likely_classes
from lexbuild.methods.nouns.seeds import Seeds, read_seeds
from lexbuild.settings import Settings

_PACKS = Path(languages.__file__).parent
# The encoder is multilingual, so the French heads serve other languages too.
SHIPPED_HEADS = _PACKS / "fr" / "heads.npz"


class Supervision(NamedTuple):
    """What there is to learn one inventory from."""

    seeds: Seeds | None
    heads: Heads | None = None
    likely: LikelyClasses | None = None


def seeds_file(language: str) -> Path | None:
    path = _PACKS / language / "seeds.txt"
    return path if path.exists() else None


def choose_seeds(settings: Settings, language: str) -> dict[str, Seeds]:
    """By inventory. The user's seeds replace the language's, if they are of the same one."""
    chosen = {}
    for file in (seeds_file(language), settings.seeds):
        if file:
            seeds = read_seeds(Path(file))
            chosen[seeds.inventory] = seeds
    return chosen


def choose_supervision(
    settings: Settings, language: str, encoder_key: str
) -> dict[str, Supervision]:
    """By inventory. Only the default recipe has more than seeds."""
    all_seeds = choose_seeds(settings, language)
    chosen = {name: Supervision(seeds) for name, seeds in all_seeds.items()}
    if settings.recipe != "default":
        return chosen

    likely = likely_classes(language)
    if "fine" in chosen:
        chosen["fine"] = Supervision(all_seeds["fine"], likely=likely)
    users_inventory = read_seeds(Path(settings.seeds)).inventory if settings.seeds else None
    for heads in _choose_heads(settings, encoder_key):
        inventory, _ = identify(heads.classes)
        seeds = all_seeds.get(inventory)
        if seeds and seeds.classes != heads.classes:
            raise LexbuildError(
                f"The heads have the classes {', '.join(heads.classes)}, and the seeds "
                f"{', '.join(seeds.classes)}. Train the heads again, or use only one of the two."
            )
        # Heads have already learnt the seeds of their own language.
        redundant = heads.language == language and inventory != users_inventory
        chosen[inventory] = Supervision(
            seeds=None if redundant else seeds,
            heads=heads,
            likely=likely if heads.reads_likely_classes else None,
        )
    return chosen


def _choose_heads(settings: Settings, encoder_key: str) -> list[Heads]:
    shipped = Heads.load(SHIPPED_HEADS)
    usable = {shipped.classes: shipped} if shipped.reads(encoder_key) else {}
    if settings.heads:
        own = Heads.load(Path(settings.heads))
        if not own.reads(encoder_key):
            raise LexbuildError(_explain_mismatch(settings.heads, own.encoder_key, encoder_key))
        usable[own.classes] = own
    return list(usable.values())


def _explain_mismatch(file: str, key_of_heads: str, key_of_build: str) -> str:
    trained_on = EncoderIdentity.from_key(key_of_heads).name
    in_use = EncoderIdentity.from_key(key_of_build).name
    train_again = "To train them again, build without them, then run: lexbuild nouns train"
    if trained_on == in_use:
        return (
            f"The heads {file} were trained on other weights or layers of the encoder {in_use}. "
            f"{train_again}"
        )
    return (
        f"The heads {file} were trained on the vectors of {trained_on}, and this build's encoder "
        f'is {in_use}. To keep them, write encoder = "{trained_on}" under [build] in '
        f"lexbuild.toml. {train_again}"
    )
