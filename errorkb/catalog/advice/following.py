"""Keeps a team's advice with its message when a release rewords it, or is removed.

A reworded message gets a copy of the advice, which `follows` the original. Editors change only the
original, and the copies are then made again.
"""

from collections.abc import Iterable

from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.ingest.drafts import advice_fields
from errorkb.catalog.ingest.rewordings import Advised, reworded
from errorkb.catalog.models import Advice, ErrorRecord, Project, Release, Site
from errorkb.patterns import Template
from errorkb.vocabulary import Origin

# Enough to match the message as before. The source's own text goes with its release.
_KEPT_OF_A_SITE = (
    "path",
    "kind",
    "severity",
    "error_type",
    "error_class",
    "error_code",
    "function",
)


def refresh_copies(project: Project) -> set[str]:
    """Returns the template keys whose advice has changed."""
    team = Advice.objects.visible().filter(project=project, origin=Origin.TEAM)
    originals = {advice.template_key: advice for advice in team if not advice.follows}
    held = {advice.template_key: advice for advice in team if advice.follows}
    wanted = _wanted_copies(project, originals, held) if originals else {}
    changed = {
        key
        for key in held.keys() | wanted.keys()
        if key not in held or key not in wanted or held[key].text != wanted[key][1]
    }
    team.filter(template_key__in=changed).delete()
    key_by_spelling = {advice.template.spell(): key for key, advice in originals.items()}
    for key in changed & wanted.keys():
        template, text = wanted[key]
        fields = advice_fields(project, template, Origin.TEAM, text)
        Advice.objects.create(follows=key_by_spelling[text.written_for], **fields)
    return changed


def _wanted_copies(
    project: Project, originals: dict[str, Advice], copies: dict[str, Advice]
) -> dict[str, tuple[Template, AdviceText]]:
    # A copy's site still tells the function when the original's release has been replaced.
    original_of = originals | {
        key: originals[copy.follows] for key, copy in copies.items() if copy.follows in originals
    }
    sites = Site.objects.filter(record__project=project, record__template_key__in=original_of)
    advised = [
        Advised(function, original_of[key].template, original_of[key].text)
        for function, key in sites.values_list("function", "record__template_key").distinct()
    ]
    return {
        template.key: (template, text)
        for release in Release.objects.scanned().filter(project=project).defer("options")
        for template, text in reworded(release, advised)
        if template.key not in originals
    }


def keep_advised_records(project: Project, removed: Iterable[Release]) -> int:
    """Makes the team's own each record that has its advice and would go with these releases."""
    advised = Advice.objects.visible().filter(project=project, origin=Origin.TEAM, follows="")
    sites = Site.objects.filter(release__project=project, release__published=True)
    staying = sites.exclude(release__in=removed).values("record__template_key")
    at_risk = ErrorRecord.objects.visible().filter(
        project=project, template_key__in=advised.values("template_key")
    )
    records = list(at_risk.exclude(template_key__in=staying).select_related("site"))
    for record in records:
        release, _ = project.releases.get_or_create(kind=Release.Kind.TEAM, published=True)
        kept = {name: getattr(record.site, name) for name in _KEPT_OF_A_SITE}
        Site.objects.create(record=record, release=release, key="team", **kept)
    return len(records)
