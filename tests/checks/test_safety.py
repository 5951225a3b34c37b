import ast
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from errorkb.checks import (
    BudgetError,
    CheckError,
    CheckSyntaxError,
    MalformedCheckError,
    UnusableInputError,
    compile_check,
    form_values,
    load_check,
)
from errorkb.checks.expression.operations import OPERATIONS
from errorkb.patterns import parse
from tests.checks.deriving import typed

STORED = compile_check("size > limit", parse("size {size} is over {limit}"))
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4)
JSON = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=6,
)


def operation(inner):
    def with_operands(name):
        fewest, most = OPERATIONS[name].fewest, min(OPERATIONS[name].most, 4)
        return st.lists(inner, min_size=fewest, max_size=most).map(lambda args: [name, *args])

    return st.sampled_from(sorted(OPERATIONS)).flatmap(with_operands)


LEAVES = st.sampled_from(["size", "limit", 0, -3, 2.5, 10**12, None, ["text", "ab"], ["item", "x"]])
TREES = st.recursive(LEAVES, operation, max_leaves=6)


def with_guard(tree, **fields):
    return {**STORED, "conditions": [["guard", tree]], **fields}


def use_in_every_way(check, inputs):
    replies = [check.describe().as_json(), check.explain().fires_when]
    verdict = check.diagnose([(name, str(value)) for name, value in inputs.items()])
    replies.append(verdict and verdict.as_json())
    try:
        replies.append(check.run(inputs).as_json())
    except CheckError as error:
        replies.append(str(error))
    json.dumps(replies, allow_nan=False, ensure_ascii=False).encode()


@pytest.mark.parametrize(
    "expression",
    [
        "x > 10**10**10",
        "x > 1 << 10**9",
        "x == 'a' * 10**12",
        "x in [[[0] * 9999] * 9999] * 9999",
        "x > sum(range(10**15))",
        "x > round(1, -10**9)",
        "x == ('a' * 50000).replace('a', 'a' * 50000)",
        "x > sum(sum(1 for b in range(9999)) for a in range(9999))",
    ],
)
def test_runaway_constants_are_refused_when_typed(expression):
    with pytest.raises(BudgetError):
        typed(expression)


def test_runaway_inputs_are_refused_when_run():
    with pytest.raises(BudgetError, match="4,096 bits"):
        typed("a ** b ** c > 1").run({"a": 10, "b": 10, "c": 10})


@pytest.mark.parametrize("text", ["10**10**10", "__import__('os')", "9" * 5000, "[" * 5000])
def test_typed_inputs_are_never_evaluated(text):
    with pytest.raises(UnusableInputError, match="size"):
        typed("size > 3").run_text({"size": text})


@pytest.mark.parametrize(
    "expression", ["a >", "import os", "1 < 2", "__import__('os').getcwd()", "-" * 900 + "a", "a\0"]
)
def test_a_typed_condition_that_is_no_check_is_refused(expression):
    with pytest.raises(CheckSyntaxError):
        typed(expression)


def test_an_error_in_the_guard_is_an_outcome():
    outcome = typed("a % b != 0").run({"a": 1, "b": 0})
    assert not outcome.fires
    assert outcome.error.startswith("ZeroDivisionError")


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ({"a": 1}, "missing input: b"),
        ({"a": 1, "b": [2]}, "b must be a number"),
        ({"a": 1, "b": 2, "c": 3}, "unknown input: c"),
    ],
)
def test_a_bad_input_is_named(inputs, words):
    with pytest.raises(UnusableInputError, match=words):
        typed("a > b").run(inputs)


def test_an_input_that_short_circuit_skips_is_not_needed():
    assert not typed("a is not None and a > b").run({"a": None}).fires


@pytest.mark.parametrize(
    "value", ["5", "None", " a", "", "it's", "a\nb", None, 2.5, [1, "a"], (1,)]
)
def test_a_form_reads_back_what_it_was_filled_with(value):
    check = typed("not isinstance(x, bytes)", "got {repr(x)}")
    assert check.run_text(form_values({"x": value})).message == f"got {value!r}"


def test_hostile_names_and_strings_stay_data_in_the_exported_function():
    attack = 'x"""\'\n\rimport os #{0.__class__}\\'
    stored = {
        **STORED,
        "conditions": [["branch", attack], ["guard", ["==", attack, ["symbol", attack]]]],
        "message": [attack, {"name": attack, "conversion": attack, "spec": attack}],
        "holes": [attack],
    }
    module = ast.parse(load_check("", stored).python)
    assert not any(isinstance(node, ast.Import) for node in ast.walk(module))
    names = {}
    exec(compile(module, "exported", "exec"), names)
    assert names["check"](attack) == attack * 2
    assert names["check"]("other") is None


@pytest.mark.parametrize(
    ("stored", "words"),
    [
        ([], "must be a dict"),
        ({**STORED, "version": 2}, "version is 2"),
        (with_guard(["eval", "size"]), "unknown operation 'eval'"),
        (with_guard([".__class__", "size"]), "unknown operation"),
        (with_guard(["<", "size"]), "cannot take 1"),
        (with_guard(json.loads('["not",' * 60 + "1" + "]" * 60)), "deeper than"),
        (with_guard("size", holes=[]), "2 holes but 0"),
    ],
)
def test_a_malformed_check_is_refused_with_its_fault(stored, words):
    with pytest.raises(MalformedCheckError, match=words):
        load_check("", stored)


def test_the_first_stored_format_still_loads():
    stored = json.loads(
        '{"version": 1, "language": "python", "conditions": [["earlier", [">", "n", 0]],'
        ' ["guard", ["not in", "n", ["()", 1, 2]]]], "message": ["bad ", {"name": "n"}],'
        ' "holes": ["n"], "inputs": [{"name": "n", "type": "int",'
        ' "setting": {"channel": "setting", "name": "n", "flag": "--n"}}]}'
    )
    outcome = load_check("", stored).run({"n": 3})
    assert outcome.message == "bad 3"
    assert outcome.remedies.suggestions[0].text.startswith("Set `--n` to 2.")


@given(st.sampled_from(sorted(STORED)), JSON)
def test_any_damage_to_a_stored_check_is_refused_or_harmless(key, value):
    try:
        check = load_check("", STORED | {key: value})
    except MalformedCheckError:
        return
    use_in_every_way(check, {"size": 2, "limit": 1})


@given(TREES, TREES, JSON, JSON)
def test_any_tree_on_any_inputs_gives_a_reply_or_a_clear_refusal(guard, hole, size, limit):
    try:
        check = load_check("", with_guard(guard, holes=["size", hole]))
    except MalformedCheckError:
        return
    ast.parse(check.python)
    use_in_every_way(
        check,
        {
            name: value
            for name, value in (("size", size), ("limit", limit))
            if name in check.variables
        },
    )
