"""Tell the user what is going on, on standard error."""

import sys
from dataclasses import dataclass
from typing import NoReturn

from tqdm import tqdm

_SECONDS_BETWEEN_LOG_LINES = 30


@dataclass(frozen=True)
class Progress:
    quiet: bool = False

    def say(self, message: str) -> None:
        if not self.quiet:
            tqdm.write(message, file=sys.stderr)

    def bar(self, title: str, total: int, unit: str) -> "tqdm[NoReturn]":
        """A bar with the time left. In a log it is redrawn rarely, and only if the work is long."""
        pause = 0 if sys.stderr.isatty() else _SECONDS_BETWEEN_LOG_LINES
        return tqdm(
            desc=title,
            total=total,
            unit=f" {unit}",
            unit_scale=True,
            smoothing=0.05,
            mininterval=pause or 0.2,
            maxinterval=2 * _SECONDS_BETWEEN_LOG_LINES,
            delay=pause or 0.5,
            disable=self.quiet,
        )
