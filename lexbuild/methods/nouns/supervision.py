"""Decide what a build's nouns are learnt from: which heads, which seeds and which lists."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from lexbuild import languages
from lexbuild.errors import LexbuildError
from lexbuild.methods.encoding.identity import EncoderIdentity
from lexbuild.methods.encoding.tuned import is_tuned, shipped_tuning
from lexbuild.methods.nouns.cues import CueModel
from lexbuild.methods.nouns.heads import Heads, Network, TunedNetwork
from lexbuild.methods.nouns.inventory import identify
from lexbuild.methods.nouns.likely_classes import likely_classes
from lexbuild.methods.nouns.seeds import Seeds, read_seeds
from lexbuild.model.supersenses import FINE
from lexbuild.settings import TUNED_ENCODER, Settings

_PACKS = Path(languages.__file__).parent


@dataclass(frozen=True)
class Supervision:
    """What there is to learn one inventory from."""

    classes: tuple[str, ...]
    seeds: Seeds | None = None
    network: Network | None = None
    listed: dict[str, list[str]] = field(default_factory=dict)
    """The likely classes of frequent nouns."""
    cues: CueModel | None = None
    """What a large corpus taught about contexts, for a small one to start from."""


def seeds_file(language: str) -> Path | None:
    path = _PACKS / language / "seeds.txt"
    return path if path.exists() else None


def cues_file(language: str) -> Path:
    return _PACKS / language / "cues.npz"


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
    chosen = {name: Supervision(seeds.classes, seeds) for name, seeds in all_seeds.items()}
    if settings.recipe != "default":
        return chosen

    users_seeds = read_seeds(Path(settings.seeds)) if settings.seeds else None
    shipped = _shipped_supervision(language, encoder_key, all_seeds.get("fine"))
    if shipped.seeds or shipped.network:
        chosen["fine"] = _yielding_to(users_seeds, shipped)
    if settings.heads:
        heads = _load_heads(Path(settings.heads), encoder_key)
        inventory, _ = identify(heads.classes)
        seeds = all_seeds.get(inventory)
        are_the_users = users_seeds is not None and users_seeds.inventory == inventory
        chosen[inventory] = _supervision_by_heads(heads, language, seeds, are_the_users)
    return chosen


def _shipped_supervision(language: str, encoder_key: str, seeds: Seeds | None) -> Supervision:
    """The tuned encoder is multilingual, so its network serves every language."""
    network = TunedNetwork.of(shipped_tuning().noun_head) if is_tuned(encoder_key) else None
    cues = CueModel.load(cues_file(language)) if cues_file(language).exists() else None
    return Supervision(FINE, seeds, network, listed=likely_classes(language), cues=cues)


def _yielding_to(users_seeds: Seeds | None, shipped: Supervision) -> Supervision:
    """Where the user has given a noun its fine class, the language's list has no say."""
    if users_seeds is None or users_seeds.inventory != "fine":
        return shipped
    listed = {
        lemma: classes
        for lemma, classes in shipped.listed.items()
        if lemma not in users_seeds.by_lemma
    }
    return replace(shipped, listed=listed)


def _load_heads(path: Path, encoder_key: str) -> Heads:
    heads = Heads.load(path)
    if heads.reads(encoder_key):
        return heads
    trained_on = EncoderIdentity.from_key(heads.encoder_key).name
    in_use = EncoderIdentity.from_key(encoder_key).name
    train_again = "remove the setting heads, build, and run: lexbuild nouns train"
    if trained_on == in_use:
        raise LexbuildError(
            f"{path} was trained on other weights or layers of the encoder {in_use}. To train "
            f"the heads again, {train_again}"
        )
    default = ", the default one" if in_use == TUNED_ENCODER else ""
    raise LexbuildError(
        f"{path} was trained on the vectors of {trained_on}, and this build uses the encoder "
        f'{in_use}{default}. To keep the heads, write encoder = "{trained_on}" under [build] in '
        f"lexbuild.toml. To train them again, {train_again}"
    )


def _supervision_by_heads(
    heads: Heads, language: str, seeds: Seeds | None, are_the_users: bool
) -> Supervision:
    """A user's heads replace all that is shipped for their inventory."""
    if seeds and seeds.classes != heads.classes:
        raise LexbuildError(
            f"The heads have the classes {', '.join(heads.classes)}, and the seeds "
            f"{', '.join(seeds.classes)}. Train the heads again, or use only one of the two."
        )
    if heads.language != language:
        return Supervision(heads.classes, seeds, heads.network)
    # Heads have already learnt the shipped seeds of their own language.
    new_seeds = seeds if are_the_users else None
    return Supervision(heads.classes, new_seeds, heads.network, cues=heads.cues)
