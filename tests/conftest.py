import shutil
import textwrap

import pytest
from hypothesis import settings as hypothesis_settings

from errorkb import assets

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60
)
hypothesis_settings.load_profile("seeded")

REFERENCE_ADVICE = ("vllm/synthetic-acceptance.yaml", "sglang/speculation.yaml")


def pytest_make_parametrize_id(val, argname):
    """Gzip stamps its bytes with the time, and parallel workers must agree on each test's name."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session", autouse=True)
def _few_bundled_records(tmp_path_factory):
    """Loading all bundled advice takes seconds, so most tests get the reference records alone."""
    from django.conf import settings

    folder = tmp_path_factory.mktemp("fixtures")
    shutil.copytree(
        assets.FIXTURES, folder, ignore=shutil.ignore_patterns("advice"), dirs_exist_ok=True
    )
    for name in REFERENCE_ADVICE:
        (folder / "advice" / name).parent.mkdir(parents=True)
        shutil.copy(assets.FIXTURES / "advice" / name, folder / "advice" / name)
    settings.ERRORKB_FIXTURES = folder


@pytest.fixture
def catalog(db):
    """An empty catalog, with no index left over from another test."""
    from errorkb.catalog.matching import indexing

    indexing.discard()


@pytest.fixture
def bundled(catalog, settings):
    """A catalog that holds the three reference records and their siblings."""
    from errorkb.catalog.ingest.bundled import load_bundled

    load_bundled(settings.ERRORKB_FIXTURES / "advice")


@pytest.fixture
def scan(catalog, tmp_path_factory):
    """Scan {path: source} into the catalog as a release of acme/widgets."""
    from errorkb.catalog.ingest.scans import scan_source

    def scan(files, repo="acme/widgets", release=None):
        root = tmp_path_factory.mktemp("source") / repo.partition("/")[2]
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(textwrap.dedent(text).lstrip("\n"))
        return scan_source(str(root), repo=repo, release=release)

    return scan
