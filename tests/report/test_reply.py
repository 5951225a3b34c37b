import io
import subprocess
import sys

import pytest

from errorkb.catalog.diagnosis import diagnose
from errorkb.catalog.serializers.reply import build_reply
from errorkb.fixes import Fix, FixEvidence, FixKind
from errorkb.reply import Reply, ReplyFinding
from errorkb.report.findings import describe_reply
from errorkb.report.github import as_annotations
from errorkb.report.markdown import as_markdown
from errorkb.report.masking import masked
from errorkb.report.terminal import Terminal
from tests.web.helpers import ACCEPTANCE_LOG, SECRET

PIN = Fix(
    kind=FixKind.PIN,
    requirements=("kiln<3",),
    text="Keep kiln below 3.",
    evidence=(FixEvidence(package="kiln", release="3.0", text="It dropped glazing."),),
    command="pip install 'kiln<3'",
)


def unknown_error(**fields):
    fields = {"role": "cause", "match_type": "unknown", "text": "no glaze"} | fields
    return Reply(findings=(ReplyFinding(line=1, end_line=1, **fields),), lines=1, omitted=0)


def on_a_terminal(reply):
    stream = io.StringIO()
    Terminal(stream, colour=False).write_document(describe_reply(reply))
    return stream.getvalue()


@pytest.fixture
def reply(bundled):
    return build_reply(diagnose(ACCEPTANCE_LOG))


def test_a_checks_suggestions_are_its_first_fixes(reply):
    finding = reply.as_json()["findings"][0]
    assert finding["fixes"][0]["kind"] == "setting"
    assert finding["fixes"][0]["text"] == finding["check"]["suggestions"][0]["text"]


def test_a_reply_of_the_first_release_reads_as_todays(reply):
    older = reply.as_json()
    del older["findings"][0]["fixes"]
    assert Reply.from_json(older) == reply


def test_a_newer_servers_keys_and_words_are_tolerated(reply):
    newer = reply.as_json() | {"mood": "calm"}
    newer["findings"][0].update(role="bystander", colour="red")
    assert on_a_terminal(Reply.from_json(newer)).startswith("Finding (line 5")


def test_a_reply_that_does_not_fit_is_refused_by_key(reply):
    broken = reply.as_json()
    broken["findings"][0]["line"] = "five"
    with pytest.raises(ValueError, match=r"findings\[0\]\.line"):
        Reply.from_json(broken)


@pytest.mark.parametrize(
    "render", [on_a_terminal, as_annotations, lambda reply: as_markdown(describe_reply(reply))]
)
def test_a_fix_is_shown_with_its_evidence_and_command_even_without_a_record(render):
    text = render(unknown_error(fixes=(PIN,)))
    for part in (PIN.text, "kiln 3.0: It dropped glazing.", PIN.command):
        assert part in text


def test_any_field_that_is_not_marked_is_masked():
    fix = Fix(kind=FixKind.EDIT, text="Log in.", command=f"login --token {SECRET}")
    assert SECRET not in str(masked(unknown_error(fixes=(fix,), worker=SECRET)))


def test_reading_a_reply_loads_neither_django_nor_the_matcher():
    code = "import sys, errorkb.report.findings; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"django", "errorkb.matcher", "pydantic"} & set(loaded)
