import json
import os

import pytest

from errorkb.ecosystems.fetching import limits
from errorkb.scanner.sources import SourceError
from tests.scanner.sources.builders import CODE, files, paths, repo_paths, write_tree


@pytest.fixture
def tree(tmp_path):
    return lambda contents: write_tree(tmp_path / "billing", contents)


def test_loose_scripts_are_a_local_project_without_a_version(read, tree):
    package = read(tree(files("train.py", "scripts/deploy.py", "my-jobs/nightly.py", "notes.txt")))
    assert paths(package) == ["my-jobs/nightly.py", "scripts/deploy.py", "train.py"]
    assert (package.ecosystem, package.repo, package.version) == ("local", "local/billing", "")


@pytest.mark.parametrize(
    "path",
    [
        *("tests/helpers.py", "test/a.py", "docs/conf.py", "examples/demo.py", "setup.py"),
        *("benchmarks/run.py", "build/lib/app/core.py", "app/tests/util.py", "app/test_core.py"),
        *("app/conftest.py", "app/_vendor/six.py", "app/sub/test/case.py", "app/static/a.js"),
        *("third_party/x/a.cc", "node_modules/x/index.js", ".tox/a.py", "env/lib/a.py"),
        *("cmd/main_test.go", "web/a.test.js", "web/a.spec.ts", "web/a.min.js", "spec/a_spec.rb"),
        *("src/test/java/ATest.java", "Shop.Tests/CartTests.cs", "target/debug/gen.rs"),
        *("webpack.config.js", "build.rs", "dist/app.js"),
    ],
)
def test_code_that_users_never_run_is_left_out(read, tree, path):
    folder = tree(files("app/__init__.py", "env/pyvenv.cfg", path))
    assert paths(read(folder)) == ["app/__init__.py"]


@pytest.mark.parametrize(
    "path",
    [
        *("app/test/client.py", "app/testing/asserts.py", "app/benchmarks/serve.py"),
        *("app/docs/render.py", "app/commands/test.py", "app/setup.py", "pkg/build/image.go"),
        "src/main/java/com/example/Shop.java",
    ],
)
def test_shipped_code_with_a_suspicious_name_is_kept(read, tree, path):
    assert path in paths(read(tree(files("app/__init__.py", path))))


def test_a_bundle_is_kept_only_when_it_is_all_that_ships(read, tree):
    bundles = files("package.json", "dist/cjs/a.js", "dist/esm/a.js", "dist/b.js", "dist/b.mjs")
    assert paths(read(tree(bundles))) == ["dist/b.js", "dist/cjs/a.js"]
    assert paths(read(tree(files("src/a.ts")))) == ["src/a.ts"]


def test_each_project_of_a_monorepo_has_its_own_import_root(read, tree):
    folder = tree(
        files("libs/core/pyproject.toml", "libs/core/src/core/a.py", "libs/core/docs/conf.py")
        | files("libs/web/package.json", "libs/web/src/b.ts", "libs/web/dist/b.js", "libs/x.py")
    )
    assert paths(read(folder)) == ["core/a.py", "libs/web/src/b.ts", "libs/x.py"]


def test_packages_of_one_name_keep_their_full_paths(read, tree):
    folder = tree(files("a/setup.py", "a/app/main.py", "b/setup.py", "b/app/main.py"))
    assert paths(read(folder)) == ["a/app/main.py", "b/app/main.py"]


def test_a_folder_inside_a_package_keeps_its_import_path(read, tree):
    folder = tree(files("shop/__init__.py", "shop/cart/__init__.py", "shop/cart/sum.py"))
    assert paths(read(folder / "shop/cart")) == ["shop/cart/__init__.py", "shop/cart/sum.py"]


def test_one_file_is_a_source(read, tree):
    package = read(tree(files("train.py", "other.py")) / "train.py")
    assert (package.repo, paths(package)) == ("local/train", ["train.py"])


@pytest.mark.parametrize(
    ("manifest", "text"),
    [
        ("pyproject.toml", '[project]\nname="shop"\nversion="3.1"\nurls={Source="URL"}'),
        (
            "pyproject.toml",
            '\ufeff[tool.poetry]\r\nname="shop"\r\nversion="3.1"\r\nrepository="URL"',
        ),
        ("package.json", json.dumps({"name": "shop", "version": "3.1", "repository": "acme/shop"})),
        ("Cargo.toml", '[package]\nname="shop"\nversion="3.1"\nrepository="URL"'),
    ],
)
def test_a_manifest_names_the_project_but_gives_no_link(read, tree, manifest, text):
    text = text.replace("URL", "https://github.com/acme/shop.git")
    package = read(tree({manifest: text, "main.py": CODE}))
    assert (package.name, package.version, package.repo) == ("shop", "3.1", "acme/shop")
    assert package.ref == ""


@pytest.mark.parametrize("text", ["{", "[]", '{"name": 3}', "[" * 5000])
def test_a_broken_manifest_counts_as_none(read, tree, text):
    assert read(tree({"package.json": text, "main.js": CODE})).repo == "local/billing"


def test_a_private_package_is_not_taken_for_its_published_namesake(read, tree):
    folder = tree({"pyproject.toml": '[project]\nname="datasets"', "datasets/a.py": CODE})
    assert read(folder).repo == "local/datasets"


def test_a_fork_takes_the_paths_of_the_repository_that_the_user_names(read, tree):
    package = read(tree(files("python/sglang/a.py")), repo="SGL-project/sglang", release="0.5.18")
    assert (package.repo, package.version, package.ref) == ("sgl-project/sglang", "0.5.18", "")
    assert (paths(package), repo_paths(package)) == (["sglang/a.py"], ["python/sglang/a.py"])


@pytest.mark.parametrize("repo", ["shop", "a/b/c", "api/shop", "-/x", "a b/c", "../x"])
def test_a_repository_name_must_fit_in_a_url(read, tree, repo):
    with pytest.raises(SourceError, match="OWNER/NAME"):
        read(tree(files("a.py")), repo=repo)


def test_the_digest_follows_scanned_content_only(read, tree):
    first = read(tree(files("a.py"))).digest
    assert read(tree(files("tests/b.py", "README.md"))).digest == first
    assert read(tree({"a.py": "pass"})).digest != first


def test_links_are_never_followed(read, tree, tmp_path):
    folder = tree(files("a.py"))
    outside = write_tree(tmp_path / "outside", files("secret.py"))
    (folder / "secret.py").symlink_to(outside / "secret.py")
    (folder / "more").symlink_to(outside)
    (folder / "loop").symlink_to(folder)
    os.mkfifo(folder / "pipe.py")
    package = read(folder)
    assert paths(package) == ["a.py"]
    assert sorted(file.path for file in package.skipped) == ["more", "secret.py"]


def test_oversized_and_misnamed_files_are_reported_and_skipped(read, tree, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100)
    package = read(tree({"a.py": CODE, "big.py": CODE * 9, "odd\x1b.py": CODE}))
    assert paths(package) == ["a.py"]
    assert [file.reason.split()[0] for file in package.skipped] == ["larger", "its"]


def test_a_folder_with_too_many_files_is_refused(read, tree, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES", 2)
    with pytest.raises(SourceError, match="more than 2 entries"):
        read(tree(files("a.py", "b.py", "c.py")))


def test_mistakes_are_named(read, tree):
    folder = tree(files("README.md"))
    with pytest.raises(SourceError, match="no source files to scan"):
        read(folder)
    with pytest.raises(SourceError, match="not a folder, a source file, or a tar or zip"):
        read(folder / "README.md")
    with pytest.raises(SourceError, match=r"write pypi:gadget==1\.2"):
        read("gadget==1.2")
