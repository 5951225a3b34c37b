import json
import os
import stat
import tarfile
import zipfile

import pytest

from errorkb.ecosystems.fetching import limits
from errorkb.scanner.sources import SourceError, open_source
from errorkb.scanner.sources.trees import archives
from tests.scanner.sources.builders import (
    BUNDLED,
    CODE,
    core_metadata,
    files,
    paths,
    repo_paths,
    write_sdist,
    write_tar,
    write_wheel,
    write_zip,
)

MODULES = ("gadget/__init__.py", "gadget/kernels/add.cu", "gadget/test/client.py")


@pytest.mark.parametrize("layout", ["", "src/", "lib/", "python/", "bindings/py_src/"])
def test_an_sdist_and_a_wheel_agree(read, tmp_path, layout):
    shipped = (*MODULES, "gadget/tests/a.py")
    helpers = files("setup.py", "release.py", "tools/__init__.py", "tests/a.py", "docs/conf.py")
    sdist = read(write_sdist(tmp_path, files(*(layout + path for path in shipped)) | helpers))
    wheel = read(write_wheel(tmp_path, files(*shipped, "tests/a.py")))
    assert repo_paths(sdist) == repo_paths(wheel) == list(MODULES)
    assert (sdist.repo, sdist.version, sdist.digest) == ("pypi/gadget", "1.2", wheel.digest)


def test_native_code_outside_the_package_is_scanned(read, tmp_path):
    contents = files("lib/gadget/__init__.py", "gadget/glue.h", "csrc/add.cu", "tools/gen.c")
    package = read(write_sdist(tmp_path, contents))
    assert paths(package) == ["csrc/add.cu", "gadget/__init__.py", "gadget/glue.h"]


def test_an_sdist_says_which_packages_it_ships(read, tmp_path):
    contents = files("widgets/__init__.py", "mockserver/__init__.py")
    contents["gadget.egg-info/top_level.txt"] = "widgets\n"
    assert paths(read(write_sdist(tmp_path, contents))) == ["widgets/__init__.py"]


def test_a_wheels_data_folder_is_read_as_installed(read, tmp_path):
    contents = files("gadget-1.2.data/purelib/gadget/a.py", "gadget-1.2.data/scripts/run.py")
    assert paths(read(write_wheel(tmp_path, contents))) == ["gadget/a.py"]


def test_a_listed_package_gets_its_paths_and_tag(read, tmp_path):
    package = read(write_wheel(tmp_path, files("sglang/a.py"), "sglang", "0.5.18"))
    assert (package.repo, repo_paths(package)) == ("sgl-project/sglang", ["python/sglang/a.py"])
    assert (package.repo_url, package.ref) == ("https://github.com/sgl-project/sglang", "v0.5.18")


def test_a_listed_package_filed_under_another_repository_has_no_link(read, tmp_path):
    package = read(write_wheel(tmp_path, files("vllm/a.py"), "vllm", "0.28.0"), repo="acme/vllm")
    assert (package.repo, package.repo_url, package.ref) == ("acme/vllm", "", "")


@pytest.mark.parametrize(
    ("url", "repo"),
    [
        ("https://github.com/acme/gadget/tree/main/python", "acme/gadget"),
        ("git+ssh://git@github.com/acme/gadget.git", "acme/gadget"),
        ("https://github.com/sponsors/acme", "pypi/gadget"),
        ("https://gitlab.com/acme/tools/gadget", "pypi/gadget"),
        ("https://notgithub.com/acme/gadget", "pypi/gadget"),
    ],
)
def test_an_unlisted_package_is_named_by_its_metadata_without_a_link(read, tmp_path, url, repo):
    package = read(write_wheel(tmp_path, files("gadget.py"), url=url))
    assert (package.repo, package.ref) == (repo, "")


def test_an_npm_tarball_has_the_paths_of_node_frames(read, tmp_path):
    contents = {"package.json": json.dumps({"name": "@acme/ui", "version": "2.0.0"}), "a.js": CODE}
    package = read(write_tar(tmp_path / "ui.tgz", contents, "package/"))
    assert package.repo == "npm/acme-ui"
    assert (paths(package), repo_paths(package)) == (["@acme/ui/a.js"], ["a.js"])


@pytest.mark.parametrize("mode", ["w", "w:gz", "w:bz2", "w:xz"])
def test_compression_is_told_from_content(read, tmp_path, mode):
    archive = write_tar(tmp_path / "jobs-1.0.tar.gz", files("a.py", "b/c.go"), "./", mode)
    assert (read(archive).repo, paths(read(archive))) == ("local/jobs", ["a.py", "b/c.go"])


def test_a_zipped_package_keeps_its_name(read, tmp_path):
    archive = write_zip(tmp_path / "x.zip", files("shop/__init__.py", "__MACOSX/shop/._a.py"))
    assert paths(read(archive)) == ["shop/__init__.py"]


def test_only_source_is_unpacked_and_only_while_it_is_open(tmp_path):
    archive = write_sdist(tmp_path, files("gadget.py", "weights.bin", "tests/a.py"))
    cache = tmp_path / "cache"
    abandoned = cache / "scratch" / "killed"
    abandoned.mkdir(parents=True)
    os.utime(abandoned, (0, 0))
    with open_source(str(archive), cache=cache, projects=BUNDLED) as package:
        assert package.files[0].location.read_text() == CODE
        assert {p.name for p in cache.rglob("*") if p.is_file()} == {"PKG-INFO", "gadget.py"}
    assert list((cache / "scratch").iterdir()) == []


@pytest.mark.parametrize("write", [write_tar, write_zip])
def test_no_name_leads_outside(read, tmp_path, write):
    hostile = ("../../../../out.py", f"{tmp_path}/out.py", "..\\..\\out.py", "C:/out.py")
    package = read(write(tmp_path / "a.archive", files("a.py", *hostile)))
    assert paths(package) == ["a.py"]
    assert [file.reason for file in package.skipped] == ["unsafe path"] * 4
    assert list(tmp_path.rglob("out.py")) == []


def test_tar_links_are_not_made(read, tmp_path):
    (tmp_path / "secret.py").write_text(CODE)
    archive = write_tar(tmp_path / "a.tar", files("a.py"), mode="w")
    with tarfile.open(archive, "a") as tar:
        for name, kind in [("soft.py", tarfile.SYMTYPE), ("hard.py", tarfile.LNKTYPE)]:
            info = tarfile.TarInfo(name)
            info.type, info.linkname = kind, str(tmp_path / "secret.py")
            tar.addfile(info)
    package = read(archive)
    assert paths(package) == ["a.py"]
    assert [file.path for file in package.skipped] == ["soft.py", "hard.py"]


def test_zip_links_and_clashing_names_are_reported(read, tmp_path):
    link = zipfile.ZipInfo("link.py")
    link.external_attr = stat.S_IFLNK << 16
    package = read(write_zip(tmp_path / "a.zip", files("a.py", "a.py/b.py") | {link: "../x.py"}))
    assert paths(package) == ["a.py"]
    assert [file.path for file in package.skipped] == ["a.py/b.py", "link.py"]


@pytest.mark.parametrize("write", [write_tar, write_zip])
@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("RATIO_APPLIES_FROM", 0, "more than 100 times its size"),
        ("MAX_UNPACKED_BYTES", limits.MIB, "more than 1 MiB"),
        ("MAX_FILES", 1, "more than 1 entries"),
    ],
)
def test_archives_past_a_limit_are_refused(
    read, tmp_path, monkeypatch, write, limit, value, message
):
    archive = write(tmp_path / "a.archive", {"a.py": CODE, "b.py": " " * 2 * limits.MIB})
    assert paths(read(archive)) == ["a.py", "b.py"]
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(SourceError, match=message):
        read(archive)


@pytest.mark.parametrize("write", [write_tar, write_zip])
@pytest.mark.parametrize("kept", [10, 60, -4])
def test_a_truncated_archive_is_named_as_damaged(read, tmp_path, write, kept):
    archive = write(tmp_path / "a.archive", files("a.py", "b.py"))
    archive.write_bytes(archive.read_bytes()[:kept])
    with pytest.raises(SourceError, match=r"a\.archive is damaged"):
        read(archive)


def test_what_macos_adds_beside_the_folder_is_passed_over(read, tmp_path):
    contents = {"._gadget-1.2": "", "gadget-1.2/PKG-INFO": core_metadata(), "gadget-1.2/a.py": CODE}
    package = read(write_tar(tmp_path / "download.tar.gz", contents))
    assert (package.name, package.version, paths(package)) == ("gadget", "1.2", ["a.py"])


def test_cythons_output_is_left_out(read, tmp_path):
    contents = {
        "gadget/a.pyx": CODE,
        "gadget/a.c": "/* Generated by Cython 3.1.2 */",
        "gadget/b.c": "",
    }
    assert paths(read(write_wheel(tmp_path, contents))) == ["gadget/a.pyx", "gadget/b.c"]


def test_too_many_entries_are_refused_before_most_are_written(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES", 20)
    monkeypatch.setattr(archives, "_WRITTEN_BEFORE_COUNTING", 3)
    archive = write_zip(tmp_path / "a.zip", {f"{number}.py": CODE for number in range(21)})
    with pytest.raises(SourceError, match="more than 20 entries"):
        archives.unpack(archive, tmp_path / "out")
    assert len(list((tmp_path / "out").iterdir())) == 3
