"""A program written against a release keeps working."""

from pathlib import Path

import pytest

from tests.released.interface import interface

RELEASES = sorted(Path(__file__).with_name("interfaces").glob("*.txt"))


def accepts_the_same_calls(old, new):
    def positional(parameters):
        return [each.strip("=") for each in parameters if each[0] not in ".*"]

    def required(parameters):
        return {each.strip(".") for each in parameters if each[0] != "*" and each[-1] != "="}

    return (
        positional(new)[: len(positional(old))] == positional(old)
        and {each.strip(".=") for each in old} <= {each.strip(".=") for each in new}
        and required(new) <= required(old)
    )


@pytest.mark.parametrize("saved", RELEASES, ids=lambda path: path.stem)
def test_every_released_name_flag_and_route_still_works(saved):
    rows = [line.partition("\t") for line in saved.read_text().splitlines()]
    released, present = {name: taken.split() for name, _, taken in rows}, interface()
    assert sorted(released.keys() - present.keys()) == []
    assert {
        name: (taken, present[name])
        for name, taken in released.items()
        if not accepts_the_same_calls(taken, present[name])
    } == {}


@pytest.mark.parametrize(
    ("new", "is_compatible"),
    [
        ("log repo= .limit= .online=", True),
        ("log repo= limit=", True),
        ("repo= log .limit=", False),
        ("log .repo= .limit=", False),
        ("log repo .limit=", False),
        ("log repo=", False),
        ("log repo= .limit= .online", False),
    ],
)
def test_parameters_may_only_be_added_with_a_default(new, is_compatible):
    assert accepts_the_same_calls(["log", "repo=", ".limit="], new.split()) is is_compatible
