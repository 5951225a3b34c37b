"""Whether the three reference implementations agree with the real vLLM and SGLang, on a CPU.

python -m benchmarks.checks.references [--keep FOLDER]

It installs both in the proofs' environment, a few gigabytes, and prints each disagreement.
"""

import argparse
import tempfile
from pathlib import Path

from errorkb.checks import reference
from errorkb.proofs.environments import bundled_environments
from errorkb.proofs.sandbox import Sandbox

# It runs inside that environment, beside copies of the reference modules.
_COMPARISON = """
import itertools, types, warnings
import acceptance, ngram_result, speculation
import torch
from sglang.kernels.ops.speculative.ngram_corpus import get_ngram_corpus_cls
from sglang.lang.backend.openai import OpenAI
from sglang.lang.ir import SglSamplingParams
from vllm.config import SpeculativeConfig

def outcome(function, arguments):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = function(*arguments)
        except Exception as error:
            result = type(error).__name__, str(error)
    return result, [str(each.message) for each in caught]

def compare(name, ours, real, *choices):
    cases = list(itertools.product(*choices))
    differing = [case for case in cases if outcome(ours, case) != outcome(real, case)]
    for case in differing[:10]:
        print(" ", case, outcome(ours, case), outcome(real, case))
    print(f"{name}: {len(cases) - len(differing)} of {len(cases)} agree")
    return not differing

def real_speculation(calls, budget):
    backend = types.SimpleNamespace(spec_kwargs={}, spec_format=[])
    for call in calls:
        OpenAI._prepare_spec_execution(backend, call, budget, "field")
    return backend.spec_kwargs, backend.spec_format[-1]["stop"]

def our_speculation(calls, budget):
    shared = {}
    for call in calls:
        merged = speculation.prepare_speculation(call.to_openai_kwargs(), budget, shared)
        shared = merged["spec_kwargs"]
    return shared, merged["stop"]

def real_writing(batch, drafts, tokens_room, mask_room):
    corpus = get_ngram_corpus_cls()(1000, 8, 1, 4, drafts, "BFS")
    tokens = torch.full([tokens_room], -1, dtype=torch.int32)
    mask = torch.full([mask_room], 9, dtype=torch.uint8)
    ones = torch.ones(batch, dtype=torch.int64)
    ids, offsets = torch.arange(batch), torch.arange(batch + 1)
    corpus.batch_match_stateful(ids, ones.int(), offsets, ones, tokens, mask)
    return {"tokens_written": int((tokens != -1).sum()), "mask_written": int((mask != 9).sum())}

def our_writing(batch, drafts, tokens_room, mask_room):
    return ngram_result.write_result(tokens_room, batch * drafts, mask_room, batch * drafts**2)

rates = [list(r) for n in range(4) for r in itertools.product([-0.1, 0.0, 0.5, 1.0, 1.5], repeat=n)]
lengths = [quarter / 4 for quarter in range(28)] + [float("nan"), float("inf")]
calls = [
    SglSamplingParams(max_new_tokens=limit, temperature=temperature, stop=stop)
    for limit in (None, 16, 128) for temperature in (0.0, 1.0) for stop in ((), ".")
]
turns = [turn for n in (1, 2) for turn in itertools.product(calls, repeat=n)]
agreed = [
    compare("acceptance", acceptance.resolve_acceptance_rates,
            SpeculativeConfig._resolve_synthetic_acceptance_rates,
            range(1, 6), [None, *rates], [None, *lengths]),
    compare("speculation", our_speculation, real_speculation, turns, [16, 128]),
    compare("n-gram", our_writing, real_writing, [1, 2, 3], [2, 4], range(1, 14), [1, 16, 48]),
]
raise SystemExit(not all(agreed))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="the folder given to `errorkb prove --keep`")
    keep = parser.parse_args().keep
    folder = Path(reference.__file__).parent
    names = ("acceptance.py", "ngram_result.py", "speculation.py")
    copies = "".join(f"-- {name} --\n{(folder / name).read_text()}" for name in names)
    with tempfile.TemporaryDirectory() as temporary:
        sandbox = Sandbox(bundled_environments()["sglang"], Path(keep or temporary).absolute())
        run = sandbox.run(_COMPARISON + copies)
    print(run.output, end="")
    raise SystemExit(run.status)


if __name__ == "__main__":
    main()
