"""go.mod, which since Go 1.17 lists every module that a build needs."""

import re
from collections.abc import Iterator
from pathlib import Path

from errorkb.ecosystems.base import Dependency, Pin
from errorkb.ecosystems.fetching.go_client import cached_module
from errorkb.ecosystems.lockfiles.reading import parsing, read_text


def dependencies(folder: Path) -> Iterator[Dependency]:
    with parsing(folder / "go.mod"):
        directives = list(_directives(read_text(folder / "go.mod")))
        replaced = {
            tuple(words[: words.index("=>")]): words[words.index("=>") + 1 :]
            for verb, words in directives
            if verb == "replace"
        }
        for name, version in (words for verb, words in directives if verb == "require"):
            target = replaced.get((name, version)) or replaced.get((name,)) or [name, version]
            if len(target) == 2:
                vendored = folder / "vendor" / name
                is_needed = vendored.is_dir() and not cached_module(*target)
                yield Dependency(Pin("go", *target), installed=vendored if is_needed else None)
            elif not (folder / target[0]).resolve().is_relative_to(folder):
                yield Dependency(Pin("go", name), unfetchable=f"comes from {target[0]}")


def _directives(text: str) -> Iterator[tuple[str, list[str]]]:
    """Each line as its verb and other words. Inside `require ( … )` the verb is the block's."""
    block = ""
    for line in text.split("\n"):
        words = re.findall(r'[()]|[^\s()"]+', line.partition("//")[0])
        if words[1:] == ["("]:
            block = words[0]
        elif words == [")"]:
            block = ""
        elif words and words[-1] != ")":
            yield (block, words) if block else (words[0], words[1:])
    if block:
        raise ValueError(f"its `{block} (` is never closed")
