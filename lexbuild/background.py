"""Run a lexbuild command in a process of its own, for the workbench and for jobs.

There it slows no page, can be stopped, and gives all its memory back when it ends.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Thread

from lexbuild.home import Home

FOR_A_PAGE = "LEXBUILD_FOR_A_PAGE"
"""Set in the environment of a command whose failure the workbench will show."""
_SECONDS_TO_WIND_DOWN = 20
_NICENESS = 5
_MESSAGE_START = "\nlexbuild: "
_TRACEBACK_START = "Traceback (most recent call last)"
_INTERRUPTED = (128 + signal.SIGINT, -signal.SIGINT, -signal.SIGTERM)
"""The first is the exit code of a command that had the time to wind down."""


class BackgroundCommand:
    """It starts at once, and adds all that it prints to the end of `log`.

    It outlives the program that started it, unless it is `tied`. A tied command has to call
    `stop_with_the_parent`. One that is run `for_a_page` words its errors as pages do.
    """

    def __init__(
        self,
        home: Home,
        arguments: Sequence[str],
        log: Path,
        tied: bool = False,
        for_a_page: bool = False,
    ) -> None:
        self.log = log
        environment = home.environment | {FOR_A_PAGE: "yes" if for_a_page else ""}
        with log.open("ab") as output:
            self._process = subprocess.Popen(
                # -P: a folder named lexbuild in the working directory must not be run in our place.
                [sys.executable, "-P", "-m", "lexbuild", *arguments],
                env=environment,
                stdin=subprocess.PIPE if tied else subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    @property
    def exit_code(self) -> int | None:
        """None while it runs, and negative if a signal killed it."""
        return self._process.poll()

    def wait(self, seconds: float | None = None) -> int | None:
        """Returns the exit code, or None if it is still running after so many seconds."""
        try:
            return self._process.wait(seconds)
        except subprocess.TimeoutExpired:
            return None

    def stop(self) -> None:
        """Ask a tied command to wind down, then kill whatever is left of it and of its workers."""
        with suppress(subprocess.TimeoutExpired):
            self._process.communicate(timeout=_SECONDS_TO_WIND_DOWN)  # This closes its input.
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def lower_priority(self) -> None:
        with suppress(OSError):  # Not every system allows it.
            os.setpriority(os.PRIO_PROCESS, self._process.pid, _NICENESS)

    def failure_message(self) -> str:
        """Why it failed. Its last line may well be one of progress, which is no reason."""
        exit_code = self.wait()
        if exit_code == -signal.SIGKILL:
            return "It was killed, by somebody or for lack of memory."
        if exit_code in _INTERRUPTED:
            return "It was interrupted."
        if exit_code is not None and exit_code < 0:
            return f"It was killed by a signal: {signal.strsignal(-exit_code)}."
        lines = self.log.read_text(errors="replace").strip().splitlines()
        printed = "\n" + "\n".join(lines)
        if _MESSAGE_START in printed:
            return printed.rpartition(_MESSAGE_START)[2]
        if _TRACEBACK_START in printed:
            return lines[-1]
        return f"It ended with the exit code {exit_code}, and gave no reason."


def stop_with_the_parent() -> None:
    """The parent holds the other end of our input, which closes even if the parent is killed."""

    def wait_for_the_end_of_input() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.kill(os.getpid(), signal.SIGTERM)

    Thread(target=wait_for_the_end_of_input, daemon=True).start()
