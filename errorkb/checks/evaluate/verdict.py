"""Whether a log's values reproduce its message."""

from collections.abc import Iterable, Mapping

from errorkb.checks.evaluate.binding import Binding, bind
from errorkb.checks.evaluate.interpreter import Interpreter
from errorkb.checks.evaluate.runner import steps
from errorkb.checks.explain.phrases import code, listing
from errorkb.checks.explain.remedies import find_remedies
from errorkb.checks.expression.notation import show
from errorkb.checks.expression.tree import Node, conjuncts, input_names, is_switch, operations_in
from errorkb.checks.model import Check, Policy, Variable
from errorkb.checks.results import Judgement, Remedies, Verdict

# With more unknowns than this, or one that is code, "undetermined" tells the reader nothing.
_MOST_MISSING = 2


def judge(
    check: Check,
    variables: Mapping[str, Variable],
    values: Iterable[tuple[str, str]],
    policy: Policy,
) -> Verdict | None:
    """None if the log gives none of the values that the guard compares."""
    binding = bind(check, variables, values)
    check, inputs = binding.check, binding.inputs
    # The message was given, so the switches and branches on the way to it were set.
    interpreter = Interpreter(inputs)
    tests = [
        test
        for test in conjuncts(check.guard)
        if not is_switch(test) or interpreter.decide(test) is not None
    ]
    names = input_names(*tests)
    # Confirming `if left_over:` would tell the reader nothing that the message does not.
    if is_switch(check.guard) or not any(name in inputs for name in names):
        return None
    missing = tuple(name for name in names if name not in inputs)
    judgement, text = _judgement(binding, tests, missing)
    is_vague = len(missing) > _MOST_MISSING or any(check.variable(name).opaque for name in missing)
    if judgement is Judgement.UNDETERMINED and is_vague:
        return None
    advisable = judgement is not Judgement.CONTRADICTED and not binding.mismatches
    return Verdict(
        judgement,
        text,
        show(check.guard, check.language),
        inputs,
        missing if judgement is Judgement.UNDETERMINED else (),
        steps(check, inputs),
        find_remedies(check, variables, inputs, policy, binding.extremes())
        if advisable
        else Remedies(),
    )


def _judgement(
    binding: Binding, tests: list[Node], missing: tuple[str, ...]
) -> tuple[Judgement, str]:
    interpreters = [Interpreter(inputs) for inputs in (binding.inputs, *binding.extremes())]
    truths = [{each.decide(test) for each in interpreters} for test in tests]
    failed = [test for test, truth in zip(tests, truths, strict=True) if truth == {False}]
    if binding.mismatches:
        reason = f"{binding.mismatches[0]}, so the log may come from another release."
        return Judgement.UNDETERMINED, reason
    if all(truth == {True} for truth in truths):
        return Judgement.CONFIRMED, "These values reproduce the message."
    if any(_is_certain(test, binding) for test in failed):
        return (
            Judgement.CONTRADICTED,
            "These values pass this check, so the log may come from another release or site.",
        )
    if missing and not failed:
        return Judgement.UNDETERMINED, f"The log does not give {listing(map(code, missing), 'or')}."
    if any(len(truth) > 1 for truth in truths):
        return Judgement.UNDETERMINED, "The log's values are rounded too far to decide."
    return Judgement.UNDETERMINED, "The log's text does not show these values' types."


def _is_certain(test: Node, binding: Binding) -> bool:
    """A NumPy integer prints as 5 and is no `int`, so a type test contradicts nothing."""
    tests_type = any(
        node.name in ("isinstance", "typeof", "is_array") for node in operations_in(test)
    )
    return not tests_type and binding.doubtful.isdisjoint(input_names(test))
