from errorkb.catalog.diagnosis import diagnose
from tests.matcher.helpers import raised

SOURCE = """
def resize(size):
    if size {test}:
        raise ValueError(f"The pool cannot hold {{size}} widgets at once")
"""
LINE = "ValueError: The pool cannot hold {} widgets at once"
POOLS = {
    "widgets/__init__.py": "",
    "widgets/large.py": SOURCE.format(test="> 100"),
    "widgets/small.py": SOURCE.format(test="< 2"),
}


def first(log):
    return diagnose(log).answers[0]


def test_of_two_sites_with_one_message_the_one_whose_check_holds_is_chosen(scan):
    scan(POOLS)
    chosen = [first(LINE.format(size)) for size in (500, 1)]
    assert [answer.view.site.path for answer in chosen] == [
        "widgets/large.py",
        "widgets/small.py",
    ]
    assert [answer.verdict.verdict for answer in chosen] == ["confirmed"] * 2


def test_a_site_that_contradicts_the_log_is_in_doubt(scan):
    scan(POOLS)
    doubted = first(LINE.format(50)).finding
    assert doubted.score < 0.7 < first(LINE.format(500)).finding.score
    assert "contradicts" in doubted.reasons[-1]


def test_a_frame_outweighs_a_check(scan):
    scan(POOLS)
    log = raised(LINE.format(1), "/venv/site-packages/widgets/large.py", 3, "resize")
    assert first(log).view.site.path == "widgets/large.py"


def test_a_check_that_the_log_gives_no_values_for_leaves_the_finding_as_it_is(scan):
    source = (
        "def start(size):\n    if size > 3:\n        raise ValueError('The pool is too large')\n"
    )
    scan({"widgets/__init__.py": "", "widgets/pool.py": source})
    answer = first("ValueError: The pool is too large")
    assert (answer.view.record.has_check, answer.verdict) == (True, None)
