"""Compares a diagnosis with that of a good run: what is new, and what has risen sharply."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from errorkb.cli.diagnosing.novelty import Familiar, identities
from errorkb.matcher.trends import rises
from errorkb.reply import Reply, ReplyFinding
from errorkb.spread import Rise, SourceCount, Spread

# Logs shorter than this are runs of a job, whose errors depend on its work and not on its time.
_SHORTEST_FOR_RATES = 3600


class Baseline:
    def __init__(self, reply: Reply, familiar: Familiar) -> None:
        self._familiar, self._lines = familiar, reply.lines
        familiar.learn(reply.findings)
        self._by_identity = {key: each for each in reply.findings for key in identities(each)}

    def news_in(self, reply: Reply) -> Reply:
        """A finding that is kept only because it has risen has `in_baseline` set."""
        kept = [list(self._news(finding, reply.lines)) for finding in reply.findings]
        findings = tuple(finding for news in kept for finding in news)
        return reply.replace(findings=findings, in_baseline=kept.count([]))

    def _news(self, finding: ReplyFinding, lines: int) -> Iterator[ReplyFinding]:
        yield from self._familiar.new_among([finding])
        usual = self._by_identity.get(identities(finding)[0])
        if usual and finding.spread and (rise := self._rise(finding, usual, lines)):
            yield finding.replace(spread=replace(finding.spread, rise=rise), in_baseline=True)

    def _rise(self, finding: ReplyFinding, usual: ReplyFinding, lines: int) -> Rise | None:
        now, then = finding.spread or Spread(), usual.spread or Spread()
        if now.rise and not then.rise:
            # A rise within the logs themselves says better when and where it began.
            return now.rise
        if min(now.duration, then.duration) >= _SHORTEST_FOR_RATES:
            unit, seconds = rises.unit_of(now.duration)
            expected, units = usual.count * now.duration / then.duration, now.duration / seconds
        else:
            unit, expected, units = "run", usual.count * max(1, lines / max(1, self._lines)), 1
        if not rises.is_sharp(finding.count, expected):
            return None
        return Rise(
            since=now.timeline.start if now.timeline and unit != "run" else "",
            before=rises.rounded(expected / units),
            after=rises.rounded(finding.count / units),
            unit=unit,
            files=_risen(now.files, then.files, expected) if len(now.files) > 1 else (),
            workers=_risen(now.workers, then.workers, expected),
        )


def _risen(
    now: Sequence[SourceCount], then: Sequence[SourceCount], expected: float
) -> tuple[str, ...]:
    """Pods change their names, so each is held to an equal share of what was expected."""
    share = expected / max(1, len(now), len(then))
    return tuple(sorted(each.name for each in now if rises.shares_in_rise(each.count, share)))
