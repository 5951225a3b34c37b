"""Generates launch commands, and scores preflight against what the real program does with them.

    python -m benchmarks.preflight.truth generate "vllm serve ./model" --seed 1 > commands.jsonl
    OTHER/bin/python benchmarks/preflight/real_run.py vllm < commands.jsonl > verdicts.jsonl
    python -m benchmarks.preflight.truth score vllm verdicts.jsonl --model-config model/config.json

The release has to be in the catalog.
"""

import argparse
import gc
import json
import random
import shlex
from collections import Counter, defaultdict
from pathlib import Path

from errorkb.cli.startup import open_catalog
from errorkb.preflight.commands.launches import Launch, launches_in
from errorkb.preflight.commands.shell import FoundCommand
from errorkb.preflight.settings import DeclaredSetting

_WHOLE_NUMBERS = (-1, 0, 1, 1, 2, 2, 3, 4, 4, 8, 16, 64, 100, 256, 4096, 32768)
_FRACTIONS = (-0.5, 0.0, 0.1, 0.5, 0.9, 0.9, 1.0, 1.5)
# They would print and stop, or start another program.
_LEFT_OUT = ("--help", "--version", "--grpc", "--device", "--config")


def _launch(words: list[str], version: str) -> tuple[Launch, object]:
    from errorkb.catalog.launch.programs import ScannedPrograms

    programs = ScannedPrograms()
    launch = next(launches_in(FoundCommand(tuple(words)), programs.entries))
    return launch, programs.release_for(launch.entry, version)


def _usable_flags(opening: list[str], version: str) -> tuple[list[str], list[DeclaredSetting]]:
    """Switches, numbers and choices. Free text would name files, hosts and plug-ins."""
    from errorkb.catalog.launch.programs import launch_settings

    launch, release = _launch(opening, version)
    command = " ".join(opening)
    flags = [
        each
        for each in launch_settings(release)  # type: ignore[arg-type]
        if any(command.startswith(name) for name in each.commands) and each.name not in _LEFT_OUT
        if each.choices or each.type.removesuffix(" | None") in ("switch", "int", "float")
    ]
    return list(launch.arguments), flags


def _use(flag: DeclaredSetting, chance: random.Random) -> list[str]:
    name = chance.choice([flag.name, *flag.aliases]) if chance.random() < 0.25 else flag.name
    slip = chance.random()
    if slip < 0.015:
        name = name[:-3] + name[-2:] + "s"
    if flag.type == "switch":
        return [name]
    values = flag.choices or (_FRACTIONS if "float" in flag.type else _WHOLE_NUMBERS)
    return [name, "many" if slip > 0.97 else str(chance.choice(values))]


def generate(options: argparse.Namespace) -> None:
    """Most commands have flags that meet in one guard, since flags at random rarely conflict."""
    chance = random.Random(options.seed)
    plain, flags = _usable_flags(shlex.split(options.command), options.release)
    by_guard = defaultdict(list)
    for flag in flags:
        for guard in flag.guards:
            by_guard[guard].append(flag)
    groups = [by_guard[each] for each in sorted(by_guard) if len(by_guard[each]) <= 8]
    print(json.dumps(plain))
    for _ in range(options.count):
        group = chance.choice(groups) if groups and chance.random() < 0.8 else []
        chosen = chance.sample(group, min(len(group), 3)) + chance.sample(
            flags, chance.randint(1, options.others)
        )
        unique = {each.name: each for each in chosen}.values()
        print(json.dumps([*plain, *(word for each in unique for word in _use(each, chance))]))


def score(options: argparse.Namespace) -> None:
    from errorkb.catalog.launch.preflight import stored_program
    from errorkb.preflight.checking import Attachments, LaunchChecker

    config = json.loads(options.model_config.read_text()) if options.model_config else None
    launch, release = _launch(shlex.split(options.command), options.release)
    checker = LaunchChecker(stored_program(release.pk), Attachments({}, config))  # type: ignore[attr-defined]
    counts: Counter[tuple[bool, bool]] = Counter()
    for case in map(json.loads, options.verdicts.read_text().splitlines()):
        problems = checker.check(Launch(launch.entry, tuple(case["words"]))).problems
        errors = [each.text for each in problems if each.is_error]
        counts[bool(case["refusal"]), bool(errors)] += 1
        if bool(errors) != bool(case["refusal"]):
            what = f"false alarm: {errors[0]}" if errors else f"missed: {case['refusal']}"
            print(f"{shlex.join(case['words'])}\n    {' '.join(what.split())[:300]}", flush=True)
    refused, accepted = (counts[each, True] + counts[each, False] for each in (True, False))
    print(f"found {counts[True, True]} of {refused} refusals")
    print(f"{counts[False, True]} false alarms on {accepted} accepted commands")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("step", choices=["generate", "score"])
    parser.add_argument("command", help="the plainest command that the program accepts")
    parser.add_argument("verdicts", nargs="?", type=Path)
    parser.add_argument("--release", default="")
    parser.add_argument("--model-config", type=Path)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--others", type=int, default=3, help="the most unrelated flags to add")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    open_catalog()
    gc.set_threshold(50_000)
    (generate if options.step == "generate" else score)(options)


if __name__ == "__main__":
    main()
