"""The settings of a build: a recipe's, then those of lexbuild.toml, then the command's."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from lexbuild.errors import LexbuildError
from lexbuild.files import read_toml
from lexbuild.validation import (
    SORTED_AND_DISTINCT,
    TRUE_OR_FALSE,
    ListOfTexts,
    choice,
    expect,
    number,
    text_that,
    validate_given,
    whole_number,
    without_none,
)

TUNED_ENCODER = "lexbuild"
"""XLM-R base, with the shipped difference that tunes it to tell senses apart."""
OWN_ENCODER_SUFFIX = ".safetensors"
XLMR_ENCODER = "FacebookAI/xlm-roberta-base"

RECIPES: dict[str, dict[str, Any]] = {
    "default": {},
    "seeds": {"encoder": XLMR_ENCODER},
    "paper": {"encoder": "almanach/camembert-large", "clustering": "ward", "verb_sample": 20_000},
}

CLUSTERING_METHODS = {
    "average": "lexbuild.methods.senses.clustering:cluster_by_average",
    "ward": "lexbuild.methods.senses.clustering:cluster_by_ward",
    "affinity": "lexbuild.methods.senses.clustering:cluster_by_affinity",
    "hdbscan": "lexbuild.methods.senses.clustering:cluster_by_hdbscan",
}
"""Where each method's function is. They are named, so that checking a setting needs no SciPy."""

FILE_SETTINGS = ("seeds", "heads", "paper_labels")
HOUSEKEEPING = ("max_loss", "keep_builds", "keep_vectors_days")
"""The settings that change nothing in what is built."""

_TABLES = ("build", "export", "fields")
_NO_LIMIT = 10**9
_SAMPLE_SIZE = whole_number(1, 20_000)
_TEXT = text_that(lambda text: text != "")
_FILE = text_that(lambda text: text != "" and "\0" not in text)
_LEMMAS = expect("a list of one lemma or more", Annotated[ListOfTexts, Field(min_length=1)])


@dataclass(frozen=True)
class Settings:
    """The rules apply to what users give. A stored build's settings are taken as they are."""

    recipe: Annotated[str, choice(RECIPES)] = "default"
    encoder: Annotated[str, _TEXT] = TUNED_ENCODER
    device: Annotated[str, choice(["auto", "cpu", "cuda"])] = "auto"
    precision: Annotated[str, choice(["auto", "int8", "bf16", "fp16", "fp32"])] = "auto"
    min_frequency: Annotated[int, whole_number(0, _NO_LIMIT)] = 0
    """Rarer lemmas get no entry. 0 chooses from the size of the corpus."""
    verb_sample: Annotated[int, _SAMPLE_SIZE] = 100
    noun_sample: Annotated[int, _SAMPLE_SIZE] = 3
    headword_sample: Annotated[int, _SAMPLE_SIZE] = 1000
    clustering: Annotated[str, choice(CLUSTERING_METHODS)] = "average"
    granularity: Annotated[float, number(0.1, 10)] = 1.0
    ward_threshold: Annotated[float, number(0, _NO_LIMIT)] = 7000.0
    headwords: Annotated[tuple[str, ...] | None, _LEMMAS, SORTED_AND_DISTINCT] = None
    """Lemmas to sample more deeply. The other published entries are kept."""
    headwords_only: Annotated[bool, TRUE_OR_FALSE] = False
    """Whether a build with headwords drops the other entries."""
    seeds: Annotated[str | None, _FILE] = None
    """A file of seed nouns: the language's are replaced, or an inventory is added."""
    heads: Annotated[str | None, _FILE] = None
    """A file written by `lexbuild nouns train`."""
    paper_examples: Annotated[int, whole_number(2, _NO_LIMIT)] = 100_000
    """The most that each LSTM of the paper recipe is shown."""
    paper_contexts: Annotated[int, _SAMPLE_SIZE] = 200
    """How many occurrences make a lexical signature in the paper recipe."""
    paper_labels: Annotated[str | None, _FILE] = None
    """Labelled CoNLL-U, to give the paper recipe its MLP tagger in place of the linear one."""
    max_loss: Annotated[float, number(0, 1)] = 0.2
    """A build that loses a larger share of the entries or occurrences is held back."""
    keep_builds: Annotated[int, whole_number(1, 1000)] = 2
    keep_vectors_days: Annotated[int, whole_number(0, 100_000)] = 30
    """How long vectors that nothing needs stay in the cache."""


def read_settings(file: Path, overrides: Mapping[str, Any]) -> Settings:
    """Overrides of None are left to the file."""
    table = read_table(file, "build")
    written = check_settings(table, where=f"In {file}, the setting ", folder=file.parent)
    given = check_settings(without_none(overrides), where="The setting ", folder=Path.cwd())
    chosen = written | given
    if given.get("headwords_only") and not chosen.get("headwords"):
        raise LexbuildError(
            "A lexicon of headwords alone needs their list.", at_prompt="Give --headwords FILE."
        )
    recipe = RECIPES[chosen.get("recipe", "default")]
    settings = Settings(**(recipe | chosen))
    if settings.recipe != "default" and is_tuned_encoder(settings.encoder):
        raise LexbuildError(
            f"The recipe {settings.recipe} learns from no labelled data, but the encoder "
            f"{settings.encoder} was tuned on some. Leave the encoder unset, or choose another."
        )
    return settings


def read_table(file: Path, name: str) -> dict[str, Any]:
    """One table of lexbuild.toml. The file and the table are optional."""
    content = read_toml(file) if file.exists() else {}
    for key, table in content.items():
        if key not in _TABLES or not isinstance(table, dict):
            lines = " or ".join(f"[{known}]" for known in _TABLES)
            raise LexbuildError(f"In {file}, settings go under a line {lines}.")
    return dict(content.get(name, {}))


def check_settings(table: Mapping[str, Any], where: str, folder: Path) -> dict[str, Any]:
    """The settings that a table gives, with its paths made absolute from `folder`."""
    settings = validate_given(Settings, table, where)
    for key in FILE_SETTINGS:
        if key in settings:
            settings[key] = str(locate(settings[key], folder).resolve())
    if "encoder" in settings and is_encoder_path(settings["encoder"], folder):
        settings["encoder"] = str(locate(settings["encoder"], folder).resolve())
    return settings


def is_tuned_encoder(encoder: str) -> bool:
    """Whether this setting names the shipped encoder, or one that a user has trained from it."""
    return encoder == TUNED_ENCODER or is_encoder_file(encoder)


def is_encoder_file(encoder: str, folder: Path = Path()) -> bool:
    """Whether this setting names a file of `lexbuild encoder train`, which may have gone."""
    if encoder == TUNED_ENCODER:
        return False
    return encoder.endswith(OWN_ENCODER_SUFFIX) or locate(encoder, folder).is_file()


def is_encoder_path(encoder: str, folder: Path = Path()) -> bool:
    """Whether this setting, written in a file of that folder, is a path and not a model's name.

    The tuned encoder's name is never a path, though many a folder is called the same.
    """
    if encoder == TUNED_ENCODER:
        return False
    return is_encoder_file(encoder, folder) or locate(encoder, folder).is_dir()


def locate(path: str, folder: Path) -> Path:
    """What a path means, if it is written in a file of this folder."""
    return folder / Path(path).expanduser()
