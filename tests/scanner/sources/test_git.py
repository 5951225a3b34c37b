import shutil
import subprocess

import pytest

from errorkb.scanner.sources import FetchError, SourceError
from tests.scanner.sources.builders import files, paths, repo_paths, write_tree

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs the git program")


def git(folder, *arguments):
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *arguments]
    return subprocess.check_output(command, cwd=folder, text=True).strip()


def commit(folder, contents):
    write_tree(folder, contents)
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message=Change")
    return git(folder, "rev-parse", "HEAD")


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    folder = tmp_path / "shop"
    git(tmp_path, "init", "--quiet", "--initial-branch=main", "shop")
    commit(folder, files("src/shop/cart.py", "shop/glue.c", "tests/a.py"))
    git(folder, "tag", "--annotate", "--message=First", "v1.0")
    commit(folder, files("src/shop/tax.py"))
    return folder


def test_a_tag_is_a_version_and_a_branch_is_not(read, repository):
    tagged, head = read(f"git:{repository}@v1.0"), read(f"git:file://{repository}@main")
    assert (tagged.version, tagged.commit) == ("1.0", git(repository, "rev-parse", "HEAD~"))
    assert (head.version, head.commit) == ("", git(repository, "rev-parse", "HEAD"))
    assert (head.repo, head.ref) == ("local/shop", "")
    assert paths(tagged) == ["shop/cart.py", "shop/glue.c"]
    assert repo_paths(head) == ["src/shop/cart.py", "shop/glue.c", "src/shop/tax.py"]


@pytest.mark.parametrize(
    ("url", "repo_url"),
    [
        ("https://me:token@github.com/acme/shop.git", "https://github.com/acme/shop"),
        ("git@github.com:acme/shop.git", "https://github.com/acme/shop"),
        ("ssh://git@code.example/acme/shop", ""),
    ],
)
def test_only_a_known_host_gives_links(read, repository, url, repo_url):
    git(repository, "config", "--global", f"url.{repository}.insteadOf", url)
    package = read(f"git:{url}")
    assert (package.repo, package.repo_url) == ("acme/shop", repo_url)
    assert package.ref == (package.commit if repo_url else "")


def test_a_commit_is_fetched_once(read, repository):
    spec = f"git:{repository}@{git(repository, 'rev-parse', 'HEAD~')}"
    first = read(spec)
    shutil.rmtree(repository)
    assert (read(spec).digest, read(spec).version) == (first.digest, first.commit[:10])


def test_a_repository_can_neither_hide_files_nor_run_filters(read, repository, tmp_path):
    commit(repository, {".gitattributes": "*.py filter=spy\ntax.py export-ignore\n"})
    git(repository, "config", "--global", "filter.spy.smudge", f"touch {tmp_path}/ran")
    assert "shop/tax.py" in paths(read(f"git:{repository}"))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("suffix", "message"),
    [
        ("@v9", "no branch, tag or commit named v9$"),
        ("@abcdef1", "write a commit in full"),
        ("@" + "a" * 40, "no branch, tag or commit"),
        ("-gone", "does not appear to be a git repository"),
    ],
)
def test_unknown_repositories_and_refs_are_named(read, repository, suffix, message):
    with pytest.raises(SourceError, match=message) as failure:
        read(f"git:{repository}{suffix}")
    assert failure.type is SourceError


def test_an_unreachable_host_is_worth_a_retry(read, registry):
    registry.stop()
    with pytest.raises(FetchError) as failure:
        read(f"git:{registry.url.replace('//', '//me:hunter2@')}/acme/shop")
    assert "hunter2" not in str(failure.value)


def test_no_program_is_asked_for_a_password(read, registry, tmp_path, monkeypatch):
    write_tree(tmp_path, {"ask": f"#!/bin/sh\ntouch {tmp_path}/asked\necho x"})
    (tmp_path / "ask").chmod(0o755)
    for variable in ("GIT_ASKPASS", "SSH_ASKPASS"):
        monkeypatch.setenv(variable, str(tmp_path / "ask"))
    registry.pages["/acme/shop/info/refs?service=git-upload-pack"] = 401
    with pytest.raises(SourceError, match="could not read Username"):
        read(f"git:{registry.url}/acme/shop")
    assert not (tmp_path / "asked").exists()
