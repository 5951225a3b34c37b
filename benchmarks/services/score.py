"""Builds each sample service, scans it with --project, and diagnoses the log of each failure.

It needs npm, mvn, go and cargo, and their registries. FOLDER keeps the builds and logs for the next
run. All the services share one catalog, as on a team's site.
"""

import argparse
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

from errorkb.cli.startup import open_catalog
from errorkb.ecosystems.fetching.maven_client import DEPENDENCY_PLUGIN

_HERE = Path(__file__).parent
# How to build each service, and how to start it.
_SERVICES = {
    "node": ("npm install --ignore-scripts", "node shop.js"),
    "java": (
        f"mvn -q {DEPENDENCY_PLUGIN}:copy-dependencies -DoutputDirectory=target/lib && "
        "javac -cp 'target/lib/*' -d target/classes src/main/java/shop/Shop.java",
        "java -cp target/classes:src/main/resources:target/lib/* shop.Shop",
    ),
    "go": ("go mod tidy && go build -o shop .", "./shop"),
    "rust": ("cargo build -q", "target/debug/rust-shop"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--only", action="append", choices=_SERVICES)
    options = parser.parse_args()
    folder = options.folder.resolve()
    os.environ |= {"ERRORKB_HOME": str(folder / "catalog"), "ERRORKB_DATABASE_URL": "sqlite"}
    names = options.only or list(_SERVICES)
    for name in names:
        _build_and_scan(name, folder / name)
    open_catalog()
    for name in names:
        _score(name, folder)


def _build_and_scan(name: str, service: Path) -> None:
    if not service.exists():
        shutil.copytree(_HERE / name, service)
        subprocess.run(_SERVICES[name][0], shell=True, cwd=service, check=True)
    scan = ["scan", "--project", str(service), "--deployment", name]
    subprocess.run([sys.executable, "-m", "errorkb", *scan], check=True, capture_output=True)


def _score(name: str, folder: Path) -> None:
    rows = [line.split("\t") for line in (_HERE / "failures.tsv").read_text().splitlines()]
    counts: Counter[str] = Counter()
    for _, failure, *lines in (row for row in rows if row[0] == name):
        outcome = _outcome(_log(name, failure, folder), lines)
        counts.update(["failures", *outcome.split(", ")])
        print(f"  {failure}: {outcome}")
    print(
        f"{name}: {counts['right']} of {counts['failures']} get the library's line first; "
        f"{counts['with a check']} of those have a check; it confirms {counts['confirmed']}"
    )


def _log(name: str, failure: str, folder: Path) -> bytes:
    path = folder / "logs" / f"{name}-{failure}.log"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        with path.open("wb") as log:
            command = [*_SERVICES[name][1].split(), failure]
            subprocess.run(command, cwd=folder / name, stdout=log, stderr=log, timeout=120)
    return path.read_bytes()


def _outcome(log: bytes, lines: list[str]) -> str:
    from errorkb.catalog.diagnosis import diagnose

    answers = diagnose(log, count_hits=False).answers
    if not answers or not (view := answers[0].view):
        return "MISS, no record"
    site, verdict = view.site, answers[0].verdict
    spanned = (f"/{site.path}:{line}" for line in range(site.line, site.end_line + 1))
    if not any(place.endswith(tuple(f"/{line}" for line in lines)) for place in spanned):
        return f"MISS, {site.path}:{site.line}"
    if not view.check:
        return "right"
    return f"right, with a check, {verdict.verdict if verdict else 'not run'}"


if __name__ == "__main__":
    main()
