"""The order of semantic versions (semver.org, section 11)."""

import re
from typing import Any

# v1.2.3-rc.1+build.5
_SEMVER = re.compile(r"v?(\d{1,18})\.(\d{1,18})\.(\d{1,18})(?:-([\w.-]+))?(?:\+[\w.-]+)?", re.ASCII)


def semver_key(version: str) -> tuple[Any, ...]:
    """Empty, and so lowest, for text that is no semantic version."""
    if not (found := _SEMVER.fullmatch(version)):
        return ()
    *numbers, prerelease = found.groups()
    parts = prerelease.split(".") if prerelease else []
    # Numbers compare by size, and come before words.
    tags = [(0, len(part), part) if part.isdigit() else (1, 0, part) for part in parts]
    return (*map(int, numbers), not prerelease, *tags)
