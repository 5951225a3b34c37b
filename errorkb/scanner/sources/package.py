"""A release's source, on disk and ready to scan."""

from dataclasses import dataclass

from errorkb.scanner.site import SkippedFile, SourceFile

# (import-relative prefix, repository prefix) pairs; the first that fits applies.
PathMap = tuple[tuple[str, str], ...]


def map_path(path_map: PathMap, path: str) -> str:
    for prefix, replacement in path_map:
        if path.startswith(prefix):
            return replacement + path.removeprefix(prefix)
    return path


@dataclass(frozen=True, slots=True)
class Package:
    # The name of an ecosystem, "git" or "local".
    ecosystem: str
    name: str
    # Empty for a folder that declares none.
    version: str
    # "owner/name"; such as "pypi/NAME" or "local/NAME" where no repository is known.
    repo: str
    # Only files worth scanning: no tests, docs or examples.
    files: tuple[SourceFile, ...]
    # SHA-256 of those files' paths and bytes.
    digest: str
    description: str = ""
    commit: str = ""
    # The repository's web address, and a commit or known tag in it. Never guessed.
    repo_url: str = ""
    ref: str = ""
    path_map: PathMap = ()
    # Read from a user's environment, so this is the release that they run.
    deployed: bool = False
    skipped: tuple[SkippedFile, ...] = ()

    def repo_path(self, path: str) -> str:
        """Schema 2's `filePath` for an import-relative path."""
        return map_path(self.path_map, path)
