"""Runs a program under xvm."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from checker.reference import TIMEOUT

EMIT = {"xvb": [], "xml": ["--emit", "xml"]}


def run(*words: str | Path) -> subprocess.CompletedProcess:
    try:
        return subprocess.run(
            words,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT,
        )
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(words, -1, "", f"no end after {TIMEOUT} s")


@dataclass(frozen=True)
class Command:
    words: list[str]
    via: str | None = None

    def compiler(self) -> str:
        return self.words[0].removesuffix("xvm") + "xvmc"

    def run(self, path: Path) -> subprocess.CompletedProcess:
        if self.via:
            source, path = path, path.with_suffix(f".{self.via}")
            compiled = run(self.compiler(), source, *EMIT[self.via], "-o", path)
            if compiled.returncode:
                return compiled
        return run(*self.words, path)
