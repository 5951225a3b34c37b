"""Calls that `fixtures/programs.toml` answers: about the hardware, and for the model's config."""

from collections.abc import Mapping, Sequence
from typing import Any

from errorkb.preflight.library.registry import stands_for
from errorkb.preflight.model.containers import new_dict, pairs_of
from errorkb.preflight.model.failing import end_program
from errorkb.preflight.model.objects import Bound, External, FunctionValue, Instance
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.values import (
    ASSUMED_HARDWARE,
    ASSUMED_MODEL,
    MODEL,
    UNKNOWN,
    DictValue,
    Unknown,
    Value,
    bare,
    plain_or,
    traced,
    wrapped,
)

MODEL_CONFIG = External("<model config>")
# With no config.json, the model is taken for one that no program has special code for.
_ORDINARY = {"architectures": ["OrdinaryForCausalLM"], "model_type": "ordinary"}
# The names that transformers gives to some models' own spellings.
_USUAL_NAMES = {
    "n_head": "num_attention_heads",
    "n_heads": "num_attention_heads",
    "n_embd": "hidden_size",
    "n_layer": "num_hidden_layers",
    "torch_dtype": "dtype",
}
_SUB_CONFIGS = ("text_config", "llm_config", "language_config", "vision_config", "thinker_config")


def stand_in(walk: Walk, call: str, args: Sequence[Value]) -> Value:
    known = walk.stand_ins
    if call in known.hardware:
        walk.outcome.assumptions.add(ASSUMED_HARDWARE)
        return wrapped(known.hardware[call], walk.region, frozenset({ASSUMED_HARDWARE}))
    if known.results.get(call) == "end":
        end_program(walk, 0)
    if known.results.get(call) == "first":
        return args[0] if args else UNKNOWN
    if call in known.results:
        return {"unknown": UNKNOWN, "none": None}.get(known.results[call], known.results[call])
    config = _model_config(walk, args)
    return config if known.model_config[call] == "object" else (_as_dict(walk, config), UNKNOWN)


def _model_config(walk: Walk, args: Sequence[Value]) -> Instance:
    given = walk.input.model_config
    # The config is that of the model which is loaded first, and not that of a draft model.
    name = plain_or(args[0]) if args else None
    is_first = "<model name>" not in walk.singletons
    is_main = walk.singletons.setdefault("<model name>", name) == name and (name or is_first)
    tables = [each for each in args if type(bare(each)) is DictValue]
    overrides = [plain_or(each) for each in tables]
    if given is None or not is_main or None in overrides:
        walk.outcome.assumptions.add(ASSUMED_MODEL)
        config = _instance(walk, _ORDINARY, ASSUMED_MODEL)
        config.is_open = True
        return config
    data = dict(given)
    for each in overrides:
        data |= each
    config = _instance(walk, data, MODEL)
    for rewrite in (each for each in args if isinstance(bare(each), FunctionValue | Bound)):
        config.is_open |= bare(walk.call(rewrite, [config], {})) is not config
    return config


def _instance(walk: Walk, data: Mapping[str, Any], mark: str) -> Instance:
    data = {_USUAL_NAMES.get(name, name): each for name, each in data.items()} | dict(data)
    if isinstance(rope := data.get("rope_scaling") or data.get("rope_parameters"), dict):
        rope = {"rope_type": rope.get("type", "default")} | rope
        data |= {"rope_scaling": rope, "rope_parameters": rope}
    config = Instance(MODEL_CONFIG, walk.region)
    for name, each in data.items():
        if name in _SUB_CONFIGS and isinstance(each, dict):
            config.attributes[name] = _instance(walk, each, mark)
        elif name in ("dtype", "torch_dtype"):
            config.attributes[name] = Unknown(frozenset({mark}))
        else:
            config.attributes[name] = wrapped(each, walk.region, frozenset({mark}))
    return config


@stands_for("<model config>.to_dict")
def _as_dict(walk: Walk, config: Instance) -> Value:
    table = new_dict(walk, config.attributes.items())
    return traced(table, frozenset({ASSUMED_MODEL if config.is_open else MODEL}))


@stands_for("<model config>.get_text_config")
def _text_config(walk: Walk, config: Instance, **_: Value) -> Value:
    return next((config.attributes[e] for e in _SUB_CONFIGS[:3] if e in config.attributes), config)


@stands_for("<model config>.update")
def _update(walk: Walk, config: Instance, changes: Value) -> None:
    for name, value in pairs_of(changes):
        walk.store(config, name, value)
