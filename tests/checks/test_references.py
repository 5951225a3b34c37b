import pytest
from hypothesis import given
from hypothesis import strategies as st

from errorkb.checks import UnusableInputError, load_check
from errorkb.checks.evaluate import runner
from errorkb.checks.reference import prepare_speculation, resolve_acceptance_rates, write_result
from errorkb.checks.reference.records import RECORDS
from tests.checks.deriving import SAMPLES, judged, scanned, suggested

LENGTH, WARNING, TOKENS = "8b1a41be6c564a9e", "27d3ea170ecc7ba1", "f1347a64fcabbfef"
ROOM, COUNT = "out_tokens.size(0)", "result.token.size()"


def reference(record_id):
    return load_check(record_id, None)


@pytest.mark.parametrize("record_id", RECORDS)
def test_each_records_examples_fire_and_pass(record_id):
    check = reference(record_id)
    description = check.describe().as_json()
    assert description["kind"] == "reference"
    assert check.run(description["examples"]["fires"]).fires
    assert check.run(description["examples"]["passes"]).result


def test_a_length_out_of_range_fires_with_the_exact_message():
    outcome = reference(LENGTH).run_text({"n": "3", "length": "6", "rates": ""})
    assert outcome.message == "synthetic_acceptance_length must be in [1, 4], got 6.0."
    assert not reference(LENGTH).run({"n": 5, "length": 6.0}).fires


def test_a_length_becomes_ones_then_the_fraction_then_zeros():
    assert resolve_acceptance_rates(3, length=2.5) == [1.0, 0.5, 0.0]
    assert resolve_acceptance_rates(3, length=4) == [1.0, 1.0, 1.0]


def test_a_sibling_error_is_reported_but_does_not_fire_this_record():
    outcome = reference(LENGTH).run({"n": 2, "rates": [0.1, 0.9]})
    assert not outcome.fires
    assert outcome.message == "synthetic_acceptance_rates must be non-increasing, got [0.1, 0.9]."
    assert reference(outcome.sibling_id).run({"n": 2, "rates": [0.1, 0.9]}).fires


@pytest.mark.parametrize(
    "inputs", [{"length": 2}, {"n": 10**9, "length": 2}, {"n": 1, "rates": ["a"]}, {"n": 1.5}]
)
def test_unusable_inputs_are_refused(inputs):
    with pytest.raises(UnusableInputError):
        reference(LENGTH).run(inputs)


def test_a_log_confirms_a_reference_and_gets_its_fixes():
    verdict = judged(reference(LENGTH), "4", "6.0")
    assert (verdict.verdict, verdict.inputs) == ("confirmed", {"n": 3, "length": 6.0})
    assert suggested(verdict) == [("length", 4.0), ("n", 5)]
    assert suggested(judged(reference(TOKENS), "8", "12")) == [(ROOM, 12)]


def test_the_budget_replaces_max_tokens_with_a_warning():
    with pytest.warns(UserWarning, match="max_tokens will be overwritten"):
        prepared = prepare_speculation({"max_tokens": 9, "stop": ".", "top_p": 1}, 64)
    assert prepared == {"spec_kwargs": {"max_tokens": 64, "top_p": 1}, "stop": "."}


def test_two_different_limits_trip_the_assertion_but_two_stops_do_not():
    earlier = prepare_speculation({"max_completion_tokens": 9, "stop": "."}, 64)["spec_kwargs"]
    assert (
        prepare_speculation({"max_completion_tokens": 9, "stop": "!"}, 64, earlier)["stop"] == "!"
    )
    with pytest.raises(AssertionError, match="should be consistent"):
        prepare_speculation({"max_completion_tokens": 5, "stop": "."}, 64, earlier)


def test_the_warning_fires_even_if_the_call_then_fails():
    outcome = reference(WARNING).run({"params": {"max_tokens": 9}, "num_api_spec_tokens": 64})
    assert (outcome.fires, outcome.error) == (True, "KeyError: params lacks the key 'stop'")


def test_tokens_are_checked_before_the_mask_and_an_exact_fit_passes():
    assert write_result(12, 12) == {"tokens_written": 12, "mask_written": 0}
    with pytest.raises(RuntimeError, match="out_tokens buffer too small: 8 < 12"):
        write_result(8, 12, 1, 2)


def derived_from(name):
    sites = scanned({name: (SAMPLES / name).read_text()}).sites
    return {site.template.key: load_check("", site.check).check for site in sites}


DERIVED = derived_from("routines.py") | derived_from("routines.cpp")
SIZES = st.integers(0, 3)
NUMBERS = st.sampled_from([-0.5, 0.0, 0.5, 1.0, 2.5, 4.0, float("nan")])
OPTIONS = st.dictionaries(st.sampled_from(["max_tokens", "stop", "top_p"]), SIZES)


def assert_agreement(module, inputs, translate=lambda inputs: [inputs]):
    for record_id, (routine, error) in RECORDS.items():
        if routine.module.__name__.endswith(module):
            outcome = reference(record_id).run(inputs)
            runs = [runner.run(DERIVED[error.template.key], each) for each in translate(inputs)]
            messages = [run.message for run in runs if run.fires]
            assert messages[:1] == ([outcome.message] if outcome.fires else [])


@given(SIZES, st.none() | st.lists(NUMBERS, max_size=3), st.none() | NUMBERS)
def test_acceptance_agrees_with_its_derived_checks(n, rates, length):
    assert_agreement("acceptance", {"n": n, "rates": rates, "length": length})


@given(SIZES, SIZES, SIZES, SIZES)
def test_writing_a_result_agrees_with_its_derived_checks(a, b, c, d):
    names = (ROOM, COUNT, "out_mask.size(0)", "result.mask.size()")
    assert_agreement("ngram_result", dict(zip(names, (a, b, c, d), strict=True)))


@given(st.sampled_from(["max_tokens", "stop", "top_p"]), SIZES, SIZES, OPTIONS)
def test_speculation_agrees_with_its_derived_checks(key, value, budget, earlier):
    def one_turn_of_the_loop(inputs):
        given = {"key": key, "value": value, "num_api_spec_tokens": budget}
        stored = {"self.spec_kwargs['max_tokens']": earlier.get("max_tokens")}
        return [given | stored | {"self.spec_kwargs": earlier}]

    inputs = {"params": {key: value}, "num_api_spec_tokens": budget, "spec_kwargs": earlier}
    assert_agreement("speculation", inputs, one_turn_of_the_loop)
