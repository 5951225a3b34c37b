import pytest
import yaml

from errorkb.catalog.advice.audit import audit
from errorkb.catalog.ingest.entries import read_entries
from tests.catalog.builders import POOL, POOL_MESSAGE, raising

OPTIONS = {"widgets/cli.py": "def options(parser):\n    parser.add_argument('--max-pool-size')\n"}


@pytest.fixture
def audited(scan, tmp_path):
    scan(POOL | OPTIONS, release="1.0")

    def audited(message=POOL_MESSAGE, solution="Raise `--max-pool-size`.", package="widgets"):
        entry = dict.fromkeys(("meaning", "triggers", "situations", "sample", "file"), "x") | {
            "message": message,
            "release": "1.0",
            "solutions": [solution],
            "prevention": ["Run `docker run --shm-size=8g`."],
        }
        file = {"repo": "acme/widgets", "package": package, "entries": [entry]}
        (tmp_path / "a.yaml").write_text(yaml.safe_dump(file))
        return audit(read_entries(tmp_path))

    return audited


def test_a_true_entry_passes(audited):
    found = audited()
    assert (found.checked, found.problems, found.outdated) == (1, [], [])


def test_a_message_that_the_release_lacks_is_a_problem(audited):
    assert audited("never said").problems == ["a.yaml, entry 1: widgets 1.0 has no such message"]


@pytest.mark.parametrize("solution", ["Pass `--pool`.", "Run `widgets serve --pool 3`."])
def test_a_flag_that_does_not_exist_is_a_problem(audited, solution):
    assert audited(solution=solution).problems == [
        "a.yaml, entry 1: no scanned release of widgets declares --pool"
    ]


def test_an_entry_gone_from_the_newest_release_is_outdated(audited, scan):
    scan(raising("something else"), release="2.0")
    assert audited().outdated == ["a.yaml, entry 1: not in widgets 2.0"]


def test_an_unscanned_package_is_counted_apart(audited):
    assert (audited(package="gears").checked, audited(package="gears").unchecked) == (0, 1)
