"""A report, arranged for its page."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from errorkb.catalog.diagnosis import Answer, Report
from errorkb.logs import LogInput
from errorkb.matcher.results import Role
from errorkb.web.log_pane import Pane, panes_of


@dataclass(frozen=True, slots=True)
class Entry:
    # From 1. Marked log lines link to it.
    position: int
    answer: Answer
    # Which pane holds its line, from 1.
    pane: int

    @property
    def line_anchor(self) -> str:
        return f"log{self.pane}-{self.answer.finding.line}"


@dataclass(frozen=True)
class Result:
    report: Report
    logs: Sequence[LogInput]

    @cached_property
    def entries(self) -> list[Entry]:
        panes = {log.name: number for number, log in enumerate(self.logs, 1)}
        return [
            Entry(position, answer, panes.get(answer.finding.file, 1))
            for position, answer in enumerate(self.report.answers, 1)
        ]

    @property
    def lead(self) -> Entry | None:
        return self.entries[0] if self.entries else None

    @property
    def other_causes(self) -> list[Entry]:
        return self._after_lead(Role.CAUSE)

    @property
    def consequences(self) -> list[Entry]:
        return self._after_lead(Role.CONSEQUENCE)

    @property
    def warnings(self) -> list[Entry]:
        return self._after_lead(Role.WARNING, Role.INFO)

    @property
    def headline(self) -> str:
        if not self.lead:
            return "No errors found"
        finding = self.lead.answer.finding
        if finding.role in (Role.WARNING, Role.INFO):
            return "No errors, only warnings" if finding.role == Role.WARNING else "No errors found"
        if finding.cause_missing:
            return "The cause is not in this log"
        if self.other_causes:
            return f"Found {len(self.other_causes) + 1} failures"
        return "Found the cause" if self.lead.answer.view else "Found an error that is not indexed"

    @cached_property
    def panes(self) -> list[Pane]:
        return panes_of(self.logs, [answer.finding for answer in self.report.answers])

    @property
    def shown_text(self) -> str:
        """What a share starts from: the server keeps no log, so the page carries it."""
        if len(self.panes) == 1:
            return self.panes[0].text()
        return "\n\n".join(f"==> {pane.name} <==\n{pane.text()}" for pane in self.panes)

    def _after_lead(self, *roles: Role) -> list[Entry]:
        return [entry for entry in self.entries[1:] if entry.answer.finding.role in roles]
