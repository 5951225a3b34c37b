"""A generated week of 12 pods' logs, in which one error rises on four pods from the fifth day.

    python -m benchmarks.serving.fleet [--fluent-bit PROGRAM --prometheus PROGRAM]

It checks what `errorkb match --baseline` reports. Given the two programs, it also plays the week
through them with the files in deploy/, an hour of the rules' time being a day of the logs'.
"""

import argparse
import json
import os
import random
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness.processes import Node, direct_session, free_port, wait_for

PODS = [f"api-7d9f-{letter}{number}k" for number, letter in enumerate("bcdfghjkmnpq")]
RISING_PODS = PODS[2:10:2]
MONDAY, FIRST_BAD_DAY = datetime(2026, 1, 5), 4
RISING = "OSError: [Errno 28] No space left on device"
STEADY = "ConnectionRefusedError: [Errno 111] Connection refused"
LATE = "ModuleNotFoundError: No module named 'glaze'"

_DEPLOY = Path(__file__).parents[2] / "deploy"
_SECONDS_A_DAY = 6
_SHORTENED = {"1h": "6s", "2h": "12s", "1d": "18s"}


def day_of_logs(day: int, pod: str) -> str:
    """Days before Monday have negative numbers. Per day: 4 of RISING, then 320; 120 of STEADY."""
    chance = random.Random(f"{day} {pod}")
    is_bad = day >= FIRST_BAD_DAY and pod in RISING_PODS
    errors = [RISING] * (79 * is_bad + (chance.random() < 1 / 3)) + [STEADY] * chance.randint(5, 15)
    errors += [LATE] * (day == 6 and pod == PODS[0])
    timed = sorted((chance.randrange(86_400), error) for error in [*errors, *[""] * 100])
    start = MONDAY + timedelta(days=day)
    return "".join(_entry(start + timedelta(seconds=at), error, chance) for at, error in timed)


def _entry(moment: datetime, error: str, chance: random.Random) -> str:
    if not error:
        return f"{moment} INFO app.web: GET /orders/{chance.getrandbits(40):x} 200\n"
    return (
        f"{moment} ERROR app.web: Request failed\nTraceback (most recent call last):\n"
        f'  File "/srv/app/orders.py", line 41, in save\n    store.put(order)\n{error}\n'
    )


def write_week(folder: Path, days: range) -> Path:
    folder.mkdir()
    for pod in PODS:
        (folder / f"{pod}.log").write_text("".join(day_of_logs(day, pod) for day in days))
    return folder


def check_baseline(node: Node, folder: Path) -> dict[str, str]:
    """Returns the record of the rising error and of the new one."""
    before, week = (
        write_week(folder / "before", range(-7, 0)),
        write_week(folder / "week", range(7)),
    )
    words = ("match", str(week), "--baseline", str(before))
    print(node.run(*words))
    found = {
        each["errorClass"]: each for each in json.loads(node.run(*words, "--json"))["findings"]
    }
    rise = found["OSError"]["spread"]["rise"]
    _require([Path(name).stem for name in rise["files"]] == RISING_PODS, "the four pods")
    _require(rise["since"].startswith("2026-01-09"), "the first day")
    _require("ConnectionRefusedError" not in found, "silence on the steady error")
    return {name: each["record"]["id"] for name, each in found.items() if each["record"]}


def check_alerts(
    node: Node, folder: Path, args: argparse.Namespace, records: dict[str, str]
) -> None:
    live = write_week(folder / "live", range(0))
    with ExitStack() as cleanup:
        node.serve()
        prometheus = _start_prometheus(cleanup, args.prometheus, node, folder)
        _start_fluent_bit(cleanup, args.fluent_bit, node, live)
        fired: dict[tuple[str, str], int] = {}
        for day in range(7):
            _play_day(live, day)
            for alert in _alerts(prometheus):
                fired.setdefault(alert, day)
        wait_for(
            lambda: ("NewError", records["ModuleNotFoundError"]) in _alerts(prometheus), "NewError"
        )
        time.sleep(_SECONDS_A_DAY)
    rising = {record: day for (name, record), day in fired.items() if name == "RisingError"}
    written = sum(path.read_text().count(RISING) for path in live.iterdir())
    series = f'record="{records["OSError"]}",severity="error"}} {written}.0'
    _require(series in node.ask("GET", "/metrics").text, f"each of {written} errors counted once")
    _require(rising.get(records["OSError"]) == FIRST_BAD_DAY, "RisingError on the fifth day")
    _require(rising.keys() <= {records["OSError"]}, "no other RisingError")
    print("NewError fired for the error of the last day.")


def _play_day(folder: Path, day: int) -> None:
    entries = {pod: day_of_logs(day, pod).splitlines(keepends=True) for pod in PODS}
    for second in range(_SECONDS_A_DAY):
        for pod, lines in entries.items():
            start, end = (len(lines) * n // _SECONDS_A_DAY for n in (second, second + 1))
            with (folder / f"{pod}.log").open("a") as file:
                file.writelines(lines[start:end])
        time.sleep(1)


def _start_prometheus(cleanup: ExitStack, program: str, node: Node, folder: Path) -> str:
    rules = (_DEPLOY / "prometheus-rules.yaml").read_text()
    for real, short in _SHORTENED.items():
        rules = rules.replace(real, short)
    (folder / "rules.yaml").write_text(rules)
    targets = [{"targets": [node.url.removeprefix("http://")]}]
    settings = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": ["rules.yaml"],
        "scrape_configs": [{"job_name": "errorkb", "static_configs": targets}],
    }
    (folder / "prometheus.yaml").write_text(json.dumps(settings))
    address = f"127.0.0.1:{free_port()}"
    options = ["--config.file=prometheus.yaml", "--storage.tsdb.path=tsdb", "--log.level=warn"]
    _start(cleanup, [program, *options, f"--web.listen-address={address}"], folder, {})
    return f"http://{address}"


def _start_fluent_bit(cleanup: ExitStack, program: str, node: Node, logs: Path) -> None:
    variables = {
        "FLUSH_SECONDS": "1",
        "LOG_FILES": f"{logs}/*.log",
        "ERRORKB_HOST": "127.0.0.1",
        "ERRORKB_PORT": node.url.rpartition(":")[2],
        "ERRORKB_TOKEN": "none",
        "DEPLOYMENT": "default",
    }
    _start(cleanup, [program, "-q", "-c", str(_DEPLOY / "fluent-bit.yaml")], logs, variables)


def _start(cleanup: ExitStack, command: list[str], folder: Path, variables: dict[str, str]) -> None:
    # Without the rest of the environment, no proxy setting can take a request off this machine.
    environment = {"PATH": os.environ["PATH"], **variables}
    process = cleanup.enter_context(subprocess.Popen(command, cwd=folder, env=environment))
    cleanup.callback(process.terminate)


def _alerts(prometheus: str) -> Iterator[tuple[str, str]]:
    with direct_session() as session:
        alerts = session.get(f"{prometheus}/api/v1/alerts").json()["data"]["alerts"]
    return ((each["labels"]["alertname"], each["labels"]["record"]) for each in alerts)


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {what}")
    print(f"Confirmed: {what}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fluent-bit", metavar="PROGRAM")
    parser.add_argument("--prometheus", metavar="PROGRAM")
    args = parser.parse_args()
    with TemporaryDirectory() as folder, ExitStack() as cleanup:
        node = Node(cleanup, Path(folder, "home"))
        records = check_baseline(node, Path(folder))
        if args.fluent_bit and args.prometheus:
            check_alerts(node, Path(folder), args, records)


if __name__ == "__main__":
    main()
