import json
from pathlib import Path

import pytest

from benchmarks.serving import fleet


def findings(result):
    return json.loads(result.out)["findings"]


def test_a_new_text_is_found_behind_many_familiar_ones(errorkb):
    names = [f"{first}{second}x" for first in "ghijk" for second in "lmnop"]
    lines = [f"ModuleNotFoundError: No module named '{name}'\nINFO ok\n" for name in names]
    Path("good.log").write_text("".join(lines * 2))
    words = ("match", "--baseline=good.log", "--fail-on=error", "--json")
    assert errorkb(*words, stdin="".join(lines * 2)).status == 0
    new = "ModuleNotFoundError: No module named 'glaze'\nINFO ok\n"
    result = errorkb(*words, stdin="".join([*lines, new, *lines]))
    assert [finding["text"] for finding in findings(result)] == ["No module named 'glaze'"]
    assert result.status == 1


def test_an_error_that_rises_is_reported_with_its_pods_and_first_day(errorkb):
    fleet.write_week(Path("before"), range(-3, 0))
    fleet.write_week(Path("week"), range(6))
    result = errorkb("match", "week", "--baseline=before", "--fail-on=error", "--json")
    (risen,) = (each for each in findings(result) if each["errorClass"] == "OSError")
    rise = risen["spread"]["rise"]
    assert [Path(name).stem for name in rise["files"]] == fleet.RISING_PODS
    assert (rise["since"][:10], rise["unit"], result.status) == ("2026-01-09", "day", 0)
    assert "ConnectionRefusedError" not in result.out
    text = errorkb("match", "week", "--baseline=before", "--fail-on-rise")
    assert text.status == 1
    assert "per day since 2026-01-09, in `week/" in text.out
    assert "2026-01-05 to 2026-01-10, up to" in text.out


@pytest.mark.parametrize(("count", "rates"), [(8, []), (320, [(4, 320, "day")])])
def test_a_steady_rate_is_compared_with_the_baselines(errorkb, count, rates):
    def day(date, count):
        times = (86_399 * n // (count - 1) for n in range(count))
        clocks = (f"{t // 3600:02}:{t // 60 % 60:02}:{t % 60:02}" for t in times)
        return "".join(f"{date} {clock} ERROR the kiln is cold\n" for clock in clocks)

    Path("good.log").write_text(day("2026-01-05", 4))
    found = findings(
        errorkb("match", "--baseline=good.log", "--json", stdin=day("2026-01-06", count))
    )
    rises = [finding["spread"]["rise"] for finding in found]
    assert [(rise["before"], rise["after"], rise["unit"]) for rise in rises] == rates
