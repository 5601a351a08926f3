"""Gives each call a folder of its own inside the `checkpoint` folder, by its code and its values."""

import hashlib
import itertools
import os
import re
import secrets
import sys
import tempfile
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from xvm._native import Options, Work

_lock = threading.Lock()
_in_use: set[Path] = set()
# How often each call has finished whose result depends on a seed that nobody has chosen.
_finished: Counter[Path] = Counter()


def _write(file: Path, text: str) -> None:
    """A kill leaves the whole text, or no file."""
    with tempfile.NamedTemporaryFile("w", dir=file.parent, prefix=".", delete=False) as draft:
        draft.write(text)
        draft.flush()
        os.fsync(draft.fileno())
    os.replace(draft.name, file)


def _root(options: Options) -> Path | None:
    if (name := options.values.get("checkpoint")) is None:
        return None
    Path(name).mkdir(mode=0o700, parents=True, exist_ok=True)
    return Path(name)


class Slot:
    def __init__(self, stem: Path, folder: Path, is_repeatable: bool) -> None:
        self.folder, self._stem, self._is_repeatable = folder, stem, is_repeatable
        self._id_file = folder.with_suffix(".job")

    def has_checkpoint(self) -> bool:
        return any(self.folder.glob("checkpoint-*"))

    def job_id(self) -> str | None:
        return self._id_file.read_text() if self._id_file.exists() else None

    def keep_job_id(self, id: str) -> None:
        _write(self._id_file, id)

    def forget_job_id(self) -> None:
        self._id_file.unlink(missing_ok=True)

    def note_finished(self) -> None:
        with _lock:
            _finished[self._stem] += not self._is_repeatable


@contextmanager
def claim(work: Work, options: Options) -> Iterator[Slot | None]:
    """`None` if there are no checkpoints."""
    if (root := _root(options)) is None:
        yield None
        return
    seed = options.values.get("seed") if work.code.takes_seed else 0
    digest = hashlib.blake2b(repr((work.host.identity(), work.digest, seed)).encode(), digest_size=16)
    stem = root / f"{re.sub(r'[^A-Za-z0-9_]', '_', work.code.name)[:60]}-{digest.hexdigest()}"
    with _lock:
        folders = (Path(f"{stem}-{number}") for number in itertools.count(_finished[stem]))
        folder = next(it for it in folders if it not in _in_use)
        _in_use.add(folder)
    try:
        yield Slot(stem, folder, is_repeatable=seed is not None)
    finally:
        with _lock:
            _in_use.remove(folder)


def settle_global_seed(work: Work, options: Options) -> bool:
    """Seeds `np.random` from the folder, and says so, if the call uses it and nothing has seeded it or drawn from it.

    Its state is among the call's values, so otherwise no call would be the same in two runs of the script.
    """
    if "numpy.random" not in work.code.generators or (root := _root(options)) is None:
        return False
    random = sys.modules["numpy.random"]
    bits = random.get_bit_generator()
    if bits.seed_seq is None or repr(type(bits)(bits.seed_seq).state) != repr(bits.state):
        return False
    if not (file := root / "seed").exists():
        _write(file, str(secrets.randbits(32)))
    random.seed(int(file.read_text()))
    return True
