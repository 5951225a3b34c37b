"""Changes each weight and ranking rule in turn, and reports those that no golden log notices.

python -m tests.golden.mutations
"""

import sys
from unittest.mock import patch

from errorkb.matcher import weights
from errorkb.matcher.causes import chains, ranking
from errorkb.matcher.identify import log_context
from tests.golden.cases import describe, sample_logs

STEP = 4
SORT_KEYS = ((log_context, "SitePreference"), (ranking, "AnswerOrder"))
YES_OR_NO_RULES = (
    (chains, "_outer_wins"),
    (chains, "_supersedes"),
    (ranking, "_is_well_known"),
    (ranking, "_may_be_cause"),
)
PASSES = (
    (ranking, "_explain"),
    (ranking, "_mark_survived"),
    (ranking, "_weigh_suspects"),
    (ranking, "_attach_echoes"),
    (ranking, "_attach_shell_notices"),
    (ranking, "_attach_follow_ons"),
)


def mutations():
    """Each change's description, and the patch that makes it."""
    for name, value in list(vars(weights).items()):
        if name.isupper():
            smaller = int(value / STEP) if isinstance(value, int) else value / STEP
            for changed in (value * STEP, smaller or int(value > 1)):
                yield f"{name} = {changed}", patch.object(weights, name, changed)
    for module, name in SORT_KEYS:
        key = getattr(module, name)
        for field in key._fields:
            yield f"{name} without {field}", patch.object(module, name, ignoring(key, field))
    for tier in list(ranking.Tier)[1:]:
        yield f"{tier.name} ranked one higher", patch.object(ranking, "_tier", promoting(tier))
    for module, name in YES_OR_NO_RULES:
        for answer in (True, False):
            yield f"{name} always {answer}", patch.object(module, name, return_value=answer)
    for module, name in PASSES:
        yield f"{name} skipped", patch.object(module, name)


def ignoring(key, field):
    return lambda **fields: key(**fields | {field: 0})


def promoting(tier, tier_of=ranking._tier):
    def promoted(example):
        found = tier_of(example)
        return ranking.Tier(found - 1) if found is tier else found

    return promoted


def main():
    # Most changes are noticed by a short log, which is quick.
    logs = sorted(sample_logs(), key=lambda log: log.stat().st_size)
    expected = {log: log.with_suffix(".expected").read_text(encoding="utf-8") for log in logs}
    if any(describe(log) != text for log, text in expected.items()):
        sys.exit("The golden tests fail even with nothing changed.")
    changes, unnoticed = list(mutations()), 0
    for description, change in changes:
        with change:
            if all(describe(log) == text for log, text in expected.items()):
                print("unnoticed:", description, flush=True)
                unnoticed += 1
    print(f"{len(changes) - unnoticed} of {len(changes)} changes fail a golden test")
    return bool(unnoticed)


if __name__ == "__main__":
    sys.exit(main())
