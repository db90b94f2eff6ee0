"""Start a build from the workbench."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from lexbuild.api import Lexicon
from lexbuild.background import BackgroundCommand
from lexbuild.errors import Busy, Held
from lexbuild.settings import XLMR_ENCODER

REPEATED = ("recipe", "encoder", "granularity", "verb_sample", "noun_sample", "min_frequency")
"""With the headwords, the settings that the command line may have given. The file has the rest."""


class Setback(NamedTuple):
    """How a build that was started here ended, if it was not published."""

    is_held: bool
    reason: str
    """Why it failed, which may have been before it was recorded as a build."""


class Rebuilder:
    def __init__(self, lexicon: Lexicon) -> None:
        self.home = lexicon.home
        self._build: BackgroundCommand | None = None
        self._publication_at_start: datetime | None = None
        self._lock = Lock()

    @property
    def is_running(self) -> bool:
        build = self._build
        return build is not None and build.exit_code is None

    def setback(self, last_publication: datetime | None) -> Setback | None:
        """None once it has been dismissed, or once any build has been published since."""
        build = self._build
        if build is None or build.exit_code in (None, 0):
            return None
        if last_publication != self._publication_at_start:
            return None
        if build.exit_code == Held.EXIT_CODE:
            return Setback(is_held=True, reason="")
        return Setback(is_held=False, reason=build.failure_message())

    def dismiss_setback(self) -> None:
        with self._lock:
            if not self.is_running:
                self._build = None

    def start(self, settings: Mapping[str, Any], last_publication: datetime | None) -> None:
        """With an earlier build's settings, or with none for those of lexbuild.toml."""
        folder = self.home.folder("web")
        with self._lock:
            if self.is_running:
                raise Busy("A build is running already.")
            options = _options_for(settings, headwords_file=folder / "headwords.txt")
            log = folder / "build.log"
            log.write_bytes(b"")
            self._publication_at_start = last_publication
            self._build = BackgroundCommand(self.home, ["build", *options], log, for_a_page=True)
            self._build.lower_priority()  # Readers come first.


def _options_for(settings: Mapping[str, Any], headwords_file: Path) -> list[str]:
    """The command line takes headwords only from a file, which this writes."""
    repeated = {key: settings[key] for key in REPEATED if key in settings}
    if _has_former_default_encoder(settings):
        del repeated["encoder"]
    options = [f"--{key.replace('_', '-')}={value}" for key, value in repeated.items()]
    if settings.get("headwords"):
        headwords_file.write_text("\n".join(settings["headwords"]), encoding="utf-8")
        options.append(f"--headwords={headwords_file}")
        alone = settings.get("headwords_only")
        options.append("--headwords-only" if alone else "--no-headwords-only")
    return options


def _has_former_default_encoder(settings: Mapping[str, Any]) -> bool:
    """Version 0.2.0 recorded XLM-R though nobody had chosen it. It had no `headwords_only`."""
    is_from_0_2 = "headwords_only" not in settings
    has_defaults = (settings.get("recipe"), settings.get("encoder")) == ("default", XLMR_ENCODER)
    return is_from_0_2 and has_defaults
