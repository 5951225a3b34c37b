"""What an import must not replace unasked: this site's pins, and advice that was edited here."""

from errorkb.catalog import deployments, editing
from errorkb.catalog.models import Project
from errorkb.patterns import Template
from errorkb.text import shorten
from errorkb.vocabulary import Origin

IMPORT_AUTHOR = "import"


class LocalChoices:
    def __init__(self, notes: list[str], *, overwrite: bool) -> None:
        """Whatever is kept is named in `notes`."""
        self._notes, self._overwrite = notes, overwrite

    def may_replace_advice(self, project: Project, template: Template) -> bool:
        advice = editing.stored_advice(project, template, Origin.TEAM)
        if advice is None or self._overwrite:
            return True
        if advice.revisions.filter(version=advice.version, author=IMPORT_AUTHOR).exists():
            return True
        self._keep(f'your team\'s advice on "{shorten(template.spell(), 80)}" in {project}')
        return False

    def new_pins(self, deployment: str, pins: deployments.Pins) -> dict[str, str]:
        """Those of an import's pins that are to be set."""
        is_known = deployments.is_default(deployment) or deployment in deployments.names()
        held = deployments.pins_of(deployment) if is_known else {}
        kept = [] if self._overwrite else deployments.moves(held, pins)
        for package, ours, theirs in kept:
            self._keep(f"the deployment {deployment} at {package} {ours}, and not {theirs}")
        news = pins.keys() - {move.package for move in kept}
        return {package: pins[package] for package in news if held.get(package) != pins[package]}

    def _keep(self, what: str) -> None:
        self._notes.append(f"Kept {what}; --overwrite takes the import's.")
