"""Names of repositories, as `owner/name`."""

import re

from errorkb.ecosystems.errors import SourceError

_PART = r"[A-Za-z0-9_][A-Za-z0-9._-]{0,99}"
_REPO = re.compile(f"{_PART}/{_PART}")
# A project's page is /OWNER/NAME/, and these two would clash with the site's own routes.
RESERVED_OWNERS = ("api", "data")
# Hosts whose address for a file at a commit is known: {url}/blob/{ref}/{path}.
_HOSTED = re.compile(
    rf"(?:^|[/@])(?:www\.)?(github\.com|gitlab\.com)[/:]({_PART})/({_PART})(?=$|[/#?])", re.I
)
_NOT_OWNERS = ("sponsors", "orgs", "users", "groups", *RESERVED_OWNERS)


def is_repo(text: str) -> bool:
    return bool(_REPO.fullmatch(text)) and text.partition("/")[0].lower() not in RESERVED_OWNERS


def checked_repo(text: str) -> str:
    if not is_repo(text):
        raise SourceError(
            f"{text!r} is not a repository name: write OWNER/NAME in letters, digits, '.', '_' "
            f"and '-', with an owner other than {' or '.join(RESERVED_OWNERS)}"
        )
    return text


def fallback_repo(owner: str, name: str) -> str:
    """`npm/scope-name` for `@scope/name`, and likewise for any name that a URL can't hold."""
    flat = re.sub(r"[^A-Za-z0-9._-]+", "-", name).strip("-.")[:100]
    return f"{owner}/{flat or 'source'}"


def hosted_repo(url: str) -> tuple[str, str] | None:
    """`owner/name` and the web address, for a URL of any form on a public host."""
    found = _HOSTED.search(url)
    if not found or found[2].lower() in _NOT_OWNERS:
        return None
    host = found[1].lower()
    rest = url[found.end() :].strip("/")
    if host == "gitlab.com" and rest and not rest.startswith(("-/", "#", "?")):
        # A subgroup: its first two parts are not the repository.
        return None
    repo = f"{found[2]}/{found[3].removesuffix('.git')}"
    return repo, f"https://{host}/{repo}"
