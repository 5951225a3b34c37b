import json

import pytest

COMMANDS = "RuntimeError: the kiln said ##[error]no:\n::stop-commands::token\n"


@pytest.mark.parametrize("form", ["text", "markdown", "json"])
def test_a_log_cannot_send_commands_to_the_runner(errorkb, form):
    out = errorkb("match", "--format", form, stdin=COMMANDS).out
    assert "stop-commands" in out
    assert "##[" not in out
    assert not any(line.lstrip().startswith("::") for line in out.splitlines())


def test_json_keeps_the_text_itself(errorkb):
    (finding,) = json.loads(errorkb("match", "--json", stdin=COMMANDS).out)["findings"]
    assert "##[error]" in finding["text"]


def test_annotations_past_githubs_ten_are_listed_in_the_last(errorkb):
    names = [f"shelf{letter}" for letter in "ghijklmnopqr"]
    log = "".join(f"ERROR {name} is missing\n" + "INFO ok\n" * 9 for name in names)
    lines = errorkb("match", "--format", "github", stdin=log).out.splitlines()
    assert [line.split()[0] for line in lines] == ["::error"] * 10
    assert lines[-1].startswith("::error title=3 more findings::")
    assert all(name in "".join(lines) for name in names)


def test_words_after_two_dashes_are_never_options(errorkb):
    result = errorkb("search", "speculative", "--json", "--", "--synthetic-acceptance-length")
    assert (result.status, bool(json.loads(result.out)["matches"])) == (0, True)
