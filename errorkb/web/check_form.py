"""The form on a record's page that runs its check."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from errorkb.catalog.records import RecordView, views_by_id
from errorkb.checks import (
    CheckError,
    Outcome,
    Parameter,
    Runnable,
    UnusableInputError,
    form_values,
)
from errorkb.reply import LoggedValue, ReplyFinding
from errorkb.text import shorten, storable

# Prefixes of field names: a check's input, and a value that the log gave for a hole.
_INPUT = "input:"
_LOGGED = "logged:"
_LONGEST_LOGGED = 300


@dataclass(frozen=True, slots=True)
class InputField:
    name: str
    parameter: Parameter
    text: str
    invalid: bool


@dataclass(frozen=True, slots=True)
class CheckForm:
    check: Runnable
    fields: list[InputField]
    is_example: bool
    outcome: Outcome | None
    problem: str
    # Where the reference implementation failed earlier, with another error: that error's record.
    sibling: RecordView | None


def carried_fields(finding: ReplyFinding) -> list[tuple[str, str]]:
    """Hidden fields that post a finding's values to its record. Log text must stay out of URLs."""
    inputs = form_values(finding.check.inputs) if finding.check else {}
    typed = [(_INPUT + name, text) for name, text in inputs.items()]
    return typed + logged_fields(finding.values)


def logged_fields(values: Iterable[LoggedValue]) -> list[tuple[str, str]]:
    return [(_LOGGED + each.name, shorten(each.value, _LONGEST_LOGGED)) for each in values]


def logged_values(view: RecordView, posted: Mapping[str, str]) -> list[LoggedValue]:
    names = dict.fromkeys(hole.name for hole in view.record.template.holes)
    return [
        LoggedValue(name=name, value=storable(text))
        for name in names
        if (text := posted.get(_LOGGED + name))
    ]


def check_form(view: RecordView, posted: Mapping[str, str]) -> CheckForm | None:
    """Run on what was posted, or else on an example."""
    if not (check := view.check):
        return None
    typed = _typed(check, posted)
    texts = typed or _example(check, posted.get("example"))
    outcome, problem, culprit = None, "", None
    try:
        outcome = check.run_text(texts, view.policy) if texts else None
    except CheckError as error:
        problem = str(error)
        culprit = error.name if isinstance(error, UnusableInputError) else None
    fields = [
        InputField(_INPUT + each.name, each, texts.get(each.name, ""), each.name == culprit)
        for each in sorted(check.inputs, key=lambda each: not each.required)
    ]
    return CheckForm(check, fields, not typed, outcome, problem, _sibling(outcome))


def _typed(check: Runnable, posted: Mapping[str, str]) -> dict[str, str]:
    names = [] if "example" in posted else [each.name for each in check.inputs]
    return {name: storable(posted[_INPUT + name]) for name in names if _INPUT + name in posted}


def _example(check: Runnable, wanted: str | None) -> dict[str, str]:
    return form_values(
        (check.examples.passes if wanted == "passes" else check.examples.fires) or {}
    )


def _sibling(outcome: Outcome | None) -> RecordView | None:
    if not (outcome and outcome.sibling_id):
        return None
    return views_by_id([outcome.sibling_id]).get(outcome.sibling_id)
