"""Finds the programs in a folder of cases."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Program:
    title: str
    source: str
    name: str
    modules: tuple[Path, ...] = ()

    def write(self, folder: Path) -> Path:
        for module in self.modules:
            (shutil.copytree if module.is_dir() else shutil.copy)(module, folder / module.name)
        path = folder / self.name
        path.write_text(self.source)
        return path

    def mark(self) -> tuple[int | None, str]:
        """The line and the text of the first `# xvm:` comment."""
        found = re.search(r"# xvm: (.*)", self.source)
        if not found:
            return None, ""
        return self.source.count("\n", 0, found.start()) + 1, found[1].strip()


def sections(source: str) -> Iterator[tuple[str, str]]:
    """Each title, with its program. The other sections are blank, so that lines keep their numbers."""
    head, *rest = re.split(r"^(?=# %%)", source, flags=re.M)
    if not rest:
        yield "", head
    for section in rest:
        yield section.partition("\n")[0].removeprefix("# %%").strip(), head + section
        head += "\n" * section.count("\n")


def programs_in(folder: Path) -> Iterator[Program]:
    for path in sorted(folder.rglob("*.py")):
        if any(part.startswith("_") for part in path.relative_to(folder).parts):
            continue
        file = path.relative_to(folder.parent)
        modules = tuple(path.parent.glob("_[!_]*"))
        for title, source in sections(path.read_text()):
            # With the prefix, a case such as `math.py` does not hide the module that it imports.
            name = f"case-{path.name}"
            yield Program(f"{file}: {title}" if title else str(file), source, name, modules)
