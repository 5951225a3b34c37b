"""Which records each reference implementation stands for."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from errorkb.checks.errors import UnusableInputError
from errorkb.checks.expression.operations import MAX_LENGTH
from errorkb.checks.expression.tree import Const, op
from errorkb.checks.model import SETTING_VALUE, Channel, InputKind, Setting, Variable
from errorkb.checks.reference import acceptance, ngram_result, speculation
from errorkb.checks.reference.routine import Error, Reference, Routine, Warn


def _speculative(name: str, **more: Any) -> Setting:
    return Setting(
        Channel.SETTING, name, "SpeculativeConfig", within="--speculative-config", **more
    )


def _accept(inputs: Mapping[str, Any], warn: Warn) -> list[float]:
    n, rates = inputs["n"], inputs["rates"]
    if n > MAX_LENGTH:
        raise UnusableInputError(f"n must be at most {MAX_LENGTH:,}", "n")
    if rates is not None and not (
        isinstance(rates, list | tuple) and all(isinstance(rate, int | float) for rate in rates)
    ):
        raise UnusableInputError("rates must be a list of numbers", "rates")
    return acceptance.resolve_acceptance_rates(n, rates, inputs["length"])


_WITH_RATES = "rates is not None"
_ACCEPTANCE = Routine(
    "vllm-project/vllm",
    "vllm/config/speculative.py",
    "python",
    acceptance,
    _accept,
    (
        Variable(
            "n",
            InputKind.INT,
            setting=_speculative(
                "num_speculative_tokens",
                doc="How many draft tokens are proposed at each step.",
                rules=(op("<", SETTING_VALUE, Const(1)),),
                checked_elsewhere=True,
            ),
        ),
        Variable("rates", InputKind.LIST, True, setting=_speculative("synthetic_acceptance_rates")),
        Variable(
            "length", InputKind.FLOAT, True, setting=_speculative("synthetic_acceptance_length")
        ),
    ),
    defaults={"rates": None, "length": None},
    passing={"n": 5, "length": 6.0},
    errors=(
        Error(
            "rejection_sample_method='synthetic' requires exactly one of "
            "synthetic_acceptance_rates or synthetic_acceptance_length.",
            "(rates is None) == (length is None)",
            {"n": 3},
        ),
        Error(
            "synthetic_acceptance_rates must have length {n}, got {rates}.",
            "len(rates) != n",
            {"n": 3, "rates": [0.9, 0.5]},
            _WITH_RATES,
        ),
        Error(
            "synthetic_acceptance_rates entries must be in [0, 1], got {rates}.",
            "any(not 0 <= rate <= 1 for rate in rates)",
            {"n": 2, "rates": [1.5, 0.5]},
            _WITH_RATES,
        ),
        Error(
            "synthetic_acceptance_rates must be non-increasing, got {rates}.",
            "any(later > earlier for earlier, later in zip(rates, rates[1:]))",
            {"n": 2, "rates": [0.5, 0.9]},
            _WITH_RATES,
        ),
        Error(
            "synthetic_acceptance_length must be in [1, {n + 1}], got {length}.",
            "not 1.0 <= length <= n + 1",
            {"n": 3, "length": 6.0},
            "length is not None",
        ),
    ),
)

_SPECULATION = Routine(
    "sgl-project/sglang",
    "python/sglang/lang/backend/openai.py",
    "python",
    speculation,
    lambda inputs, warn: speculation.prepare_speculation(**inputs, warn=warn),
    (
        Variable("params", InputKind.DICT),
        Variable("num_api_spec_tokens", InputKind.INT),
        Variable("spec_kwargs", InputKind.DICT),
    ),
    defaults={"spec_kwargs": {}},
    passing={"params": {"stop": "\n"}, "num_api_spec_tokens": 64},
    errors=(
        Error(
            "assert self.spec_kwargs['max_tokens'] == num_api_spec_tokens",
            "'max_tokens' in spec_kwargs and spec_kwargs['max_tokens'] != num_api_spec_tokens",
            {
                "params": {"stop": "\n"},
                "num_api_spec_tokens": 64,
                "spec_kwargs": {"max_tokens": 32},
            },
            has_message=False,
        ),
        Error(
            speculation.OVERWRITTEN,
            "'max_tokens' in params",
            {"params": {"max_tokens": 128, "stop": "\n"}, "num_api_spec_tokens": 64},
            is_warning=True,
        ),
        Error(
            speculation.INCONSISTENT,
            "any(name in spec_kwargs and spec_kwargs[name] != params[name]"
            " for name in params if name not in ('stop', 'max_tokens'))",
            {
                "params": {"max_completion_tokens": 16, "stop": "\n"},
                "num_api_spec_tokens": 64,
                "spec_kwargs": {"max_tokens": 64, "max_completion_tokens": 128},
            },
        ),
    ),
)

_TOKEN_ROOM, _TOKENS = "out_tokens.size(0)", "result.token.size()"
_MASK_ROOM, _MASK = "out_mask.size(0)", "result.mask.size()"
_NGRAM_RESULT = Routine(
    "sgl-project/sglang",
    "python/sglang/kernels/jit/csrc/ngram_corpus/ngram_corpus_ffi.cpp",
    "cpp",
    ngram_result,
    lambda inputs, warn: ngram_result.write_result(
        inputs[_TOKEN_ROOM], inputs[_TOKENS], inputs[_MASK_ROOM], inputs[_MASK]
    ),
    (
        Variable(_TOKEN_ROOM, InputKind.SIZE, setting=Setting(Channel.PARAMETER, _TOKEN_ROOM)),
        Variable(_TOKENS, InputKind.SIZE),
        Variable(_MASK_ROOM, InputKind.SIZE, setting=Setting(Channel.PARAMETER, _MASK_ROOM)),
        Variable(_MASK, InputKind.SIZE),
    ),
    defaults={_MASK_ROOM: 0, _MASK: 0},
    passing={_TOKEN_ROOM: 12, _TOKENS: 12},
    errors=(
        Error(
            "out_tokens buffer too small: {out_tokens.size(0)} < {result.token.size()}",
            f"{_TOKENS} > {_TOKEN_ROOM}",
            {_TOKEN_ROOM: 8, _TOKENS: 12},
        ),
        Error(
            "out_mask buffer too small: {out_mask.size(0)} < {result.mask.size()}",
            f"{_MASK} > {_MASK_ROOM}",
            {_TOKEN_ROOM: 12, _TOKENS: 12, _MASK_ROOM: 64, _MASK: 144},
        ),
    ),
)

RECORDS = {
    routine.record_id(error): (routine, error)
    for routine in (_ACCEPTANCE, _SPECULATION, _NGRAM_RESULT)
    for error in routine.errors
}


def has_reference(record_id: str) -> bool:
    return record_id in RECORDS


@cache
def load_reference(record_id: str) -> Reference:
    return Reference(*RECORDS[record_id])
