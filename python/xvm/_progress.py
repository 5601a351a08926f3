"""The line that shows how far a long call is, in a terminal or a notebook."""

import sys
import time
from datetime import timedelta

DELAY = 2.0
INTERVAL = 0.25
WIDTH = 20


def _is_watched() -> bool:
    stream = sys.stderr
    return stream is not None and (type(stream).__module__.startswith("ipykernel") or stream.isatty())


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(min(seconds, 1e9))))


class Bar:
    def __init__(self) -> None:
        self._start = time.monotonic()
        self._due = self._start + DELAY
        self._length = 0

    def update(self, reported: tuple[float, float] | None, tasks_done: int, tasks_left: int) -> None:
        now = time.monotonic()
        if now < self._due or not _is_watched():
            return
        self._due, elapsed = now + INTERVAL, now - self._start
        line = f"xvm: {_clock(elapsed)}"
        if reported is not None and 0 < reported[0] <= reported[1] < float("inf"):
            share = reported[0] / reported[1]
            line += f" [{'#' * int(share * WIDTH):{WIDTH}}] {share:.0%}, {_clock(elapsed / share - elapsed)} left"
        elif tasks_done > 0:
            # More tasks may come, so the time left is unknown.
            tasks = tasks_done + tasks_left
            line += f" [{'#' * (tasks_done * WIDTH // tasks):{WIDTH}}] {tasks_done} of {tasks} tasks"
        self._draw(line)

    def _draw(self, line: str) -> None:
        sys.stderr.write(f"\r{line:{self._length}}" + ("" if line else "\r"))
        sys.stderr.flush()
        self._length = len(line)

    def close(self) -> None:
        if self._length > 0:
            self._draw("")

    def make_way(self) -> None:
        """Clears the line for the job's own. While those keep coming, it stays away."""
        self.close()
        self._due = max(self._due, time.monotonic() + DELAY)
