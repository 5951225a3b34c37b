"""A synthetic schema 2 dataset of any size, for measuring at scale.

    python -m benchmarks.catalog.synthetic FOLDER [--records 150000]

Words are drawn with the skew of real messages: a few in most records, most in very few.
"""

import argparse
import hashlib
import json
import random
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

from errorkb import identity
from errorkb.catalog.serializers import schema2
from errorkb.patterns import Hole, Part, Template, to_regex

_COMMON = (
    "the to is not be for must a of in with got but error or and invalid failed expected value "
    "supported cannot found type model size when only shape file config no should tensor input "
    "memory device cache timeout connection request key length missing unknown"
)
_SYLLABLES = [c + v for c in "bcdfgklmnprstvz" for v in ("a", "i", "o", "u", "an", "or", "il")]
_CLASSES = ("ValueError", "RuntimeError", "TypeError", "KeyError", "AssertionError", None)
_LARGEST_PROJECT = 30_000
_USUAL_PROJECT = 500
_VERSION = "2026-01-01T00:00:00.000Z"


class _Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        invented = {"".join(self.random.choices(_SYLLABLES, k=3)) for _ in range(30_000)}
        self._words = _COMMON.split() + sorted(invented, key=lambda word: word[::-1])
        self._weights = list(accumulate(1 / (rank + 3) for rank in range(len(self._words))))

    def words(self, count: int) -> list[str]:
        return self.random.choices(self._words, cum_weights=self._weights, k=count)

    def sentence(self, count: int) -> str:
        return " ".join(self.words(count)).capitalize() + "."

    def template(self) -> Template:
        parts: list[Part] = [self.sentence(self.random.randint(4, 9))[:-1]]
        for _ in range(self.random.choice((0, 1, 1, 2))):
            parts += [" ", Hole("_".join(self.words(2))), " " + " ".join(self.words(3))]
        return Template.of(parts)

    def record(self, repo: str) -> dict[str, Any]:
        template = self.template()
        path = f"lib/part{self.random.randrange(20)}/module{self.random.randrange(40)}.py"
        message, line = template.spell(), self.random.randint(20, 900)
        return dict.fromkeys(schema2.KEYS) | {
            "id": identity.record_id(repo, message, path),
            "repo": repo,
            "slug": identity.slug_for(message),
            "errorMessage": message,
            "messagePattern": to_regex(template),
            "errorType": "exception",
            "errorClass": self.random.choice(_CLASSES),
            "severity": self.random.choice(("error", "error", "error", "warning")),
            "filePath": path,
            "lineNumber": line,
            "sourceCode": "\n".join([f"    result = compute({'_'.join(self.words(4))})"] * 37),
            "sourceCodeStart": line - 18,
            "sourceCodeEnd": line + 18,
            "githubUrl": f"https://example.com/{repo}/{path}",
            "documentation": self.sentence(45),
            "triggerScenarios": self.sentence(20),
            "commonSituations": self.sentence(20),
            "solutions": [self.sentence(14) for _ in range(3)],
            "preventionTips": [self.sentence(10) for _ in range(2)],
            "tags": self.words(4),
            "analyzedSha": hashlib.sha1(repo.encode()).hexdigest(),
            "analyzedAt": _VERSION,
            "schemaVersion": schema2.VERSION,
        }


def write_dataset(folder: Path, records: int, seed: int = 1) -> None:
    """One project, synthetic/project-0, has a fifth of the records; the rest are small."""
    writer = _Writer(seed)
    (folder / "repos" / "synthetic").mkdir(parents=True, exist_ok=True)
    repos = []
    for number, size in enumerate(_project_sizes(records)):
        repo = f"synthetic/project-{number}"
        held: dict[str, dict[str, Any]] = {}
        while len(held) < size:
            record = writer.record(repo)
            held[record["id"]] = record
        (folder / "repos" / f"{repo}.json").write_text(json.dumps(list(held.values())))
        repos.append({"repo": repo, "language": "python", "errorCount": size})
    listing = json.dumps(repos).encode()
    (folder / "repos.json").write_bytes(listing)
    listed = {"path": "/data/repos.json", "sha256": hashlib.sha256(listing).hexdigest()}
    manifest = {"counts": {"repos": len(repos), "errors": records}, "files": {"repos": listed}}
    (folder / "manifest.json").write_text(json.dumps(manifest))


def _project_sizes(records: int) -> Iterator[int]:
    size = max(1, min(records // 5, _LARGEST_PROJECT))
    while records:
        yield size
        records -= size
        size = min(records, _USUAL_PROJECT)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--records", type=int, default=150_000)
    arguments = parser.parse_args()
    write_dataset(arguments.folder, arguments.records)
