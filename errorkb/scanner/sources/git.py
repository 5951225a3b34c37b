"""One commit of a repository, as an archive. Nothing is checked out, so no hook or filter runs."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from errorkb.ecosystems.errors import FetchError, SourceError, without_credentials
from errorkb.ecosystems.fetching.downloads import Downloads, address_key
from errorkb.ecosystems.fetching.programs import run
from errorkb.scanner.sources.names import fallback_repo, hosted_repo, is_repo
from errorkb.scanner.sources.spec import SourceSpec
from errorkb.scanner.sources.trees.assembly import Provenance

# The repository's own attributes could hide or rewrite files, or call a filter program.
_ATTRIBUTES = "* -export-ignore -export-subst -filter -ident -text -working-tree-encoding\n"
# Set when errorkb runs from a git hook; they would point git at that repository.
_INHERITED = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_COMMON_DIR",
)
_UNKNOWN_REF = re.compile(
    "couldn't find remote ref|not our ref|unadvertised object|invalid refspec"
)
_NO_ACCESS = re.compile(
    "not found|does not appear to be a git|Authentication failed|could not read Username"
    "|Permission denied|Host key verification|error: 40[13]|not exported|dubious ownership"
)


def fetch(
    source: SourceSpec, cache: Path, scratch: Path, progress: Callable[[str], None]
) -> tuple[Path, Provenance]:
    url = source.name
    is_local = "://" not in url and "@" not in url
    if is_local:
        url = str(Path(url).expanduser().resolve())
    shown = without_credentials(url)
    downloads = Downloads(cache / "git" / address_key(shown))
    is_commit = bool(re.fullmatch("[0-9a-f]{40}", source.version))
    if is_commit and (cached := downloads.find(source.version)):
        return cached, _provenance(shown, source.version, source.version[:10])
    progress(f"Fetching {shown}")
    repository = _fetch_commit(url, source.version, scratch / "repository")
    commit = _git(repository, "rev-parse", "--verify", "FETCH_HEAD^{commit}").strip()
    archive = scratch / f"{commit}.zip"
    _git(repository, "archive", "-1", "--prefix=source/", f"--output={archive}", commit)
    if is_commit:
        return downloads.keep(commit, archive), _provenance(shown, commit, commit[:10])
    # A branch moves, so it has no version, and each scan replaces the last.
    is_tag = "\ttag '" in (repository / "FETCH_HEAD").read_text(errors="replace")
    tag = re.sub(r"^(refs/tags/)?(v(?=\d))?", "", source.version) if is_tag else ""
    return archive, _provenance(shown, commit, tag)


def _fetch_commit(url: str, ref: str, repository: Path) -> Path:
    (repository / "info").mkdir(parents=True)
    (repository / "info" / "attributes").write_text(_ATTRIBUTES)
    _git(repository, "init", "--quiet", "--bare", "--template=")
    # ssh would ask at the terminal. A command that the user has chosen for it stays as it is.
    chosen = _git(repository, "config", "--default=", "core.sshCommand").strip()
    if not (chosen or "GIT_SSH" in os.environ):
        _git(repository, "config", "core.sshCommand", "ssh -o BatchMode=yes")
    try:
        _git(repository, "fetch", "--quiet", "--depth=1", "--no-tags", "--", url, ref or "HEAD")
    except SourceError as error:
        raise _failure(without_credentials(url), ref, error) from error
    return repository


def _git(repository: Path, *arguments: str) -> str:
    environment = {
        # Give up on a server that has stopped sending.
        "GIT_HTTP_LOW_SPEED_LIMIT": "1",
        "GIT_HTTP_LOW_SPEED_TIME": "60",
        **{name: value for name, value in os.environ.items() if name not in _INHERITED},
        "GIT_DIR": str(repository),
        "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file",
        # Never ask for a password: at the terminal, through a helper program or in a window.
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_ASKPASS": "",
        "SSH_ASKPASS_REQUIRE": "never",
        "GCM_INTERACTIVE": "never",
        "LC_ALL": "C",
    }
    result = run("git", *arguments, folder=repository, environment=environment)
    if result.returncode:
        lines = [line.removeprefix("fatal: ") for line in result.stderr.strip().splitlines()]
        raise SourceError(without_credentials(f"git {arguments[0]}: {'; '.join(lines[:2])}"))
    return result.stdout


def _failure(url: str, ref: str, error: SourceError) -> SourceError:
    if _UNKNOWN_REF.search(str(error)):
        hint = "; write a commit in full" if re.fullmatch("[0-9a-f]{6,39}", ref) else ""
        return SourceError(f"{url} has no branch, tag or commit named {ref or 'HEAD'}{hint}")
    kind = SourceError if _NO_ACCESS.search(str(error)) else FetchError
    return kind(f"cannot fetch {url}: {error}")


def _provenance(url: str, commit: str, version: str) -> Provenance:
    path = re.sub(r"^\w+://[^/]*|^[^/]*@[^/]*:", "", url).replace("\\", "/")
    parts = path.rstrip("/").removesuffix(".git").strip("/").split("/")
    is_remote = path != url and not url.startswith("file:")
    repo, repo_url = (is_remote and hosted_repo(url)) or ("/".join(parts[-2:]), "")
    if not (is_remote and is_repo(repo)):
        repo = fallback_repo("local", parts[-1])
    return Provenance(parts[-1], repo, version, commit=commit, repo_url=repo_url)
