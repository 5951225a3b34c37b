"""Keeping links and advice alive when a better scanner respells a message in the same source."""

from collections import defaultdict

from errorkb.catalog.ingest.drafts import advice_fields
from errorkb.catalog.models import Advice, Alias, ErrorRecord, Mute, Release
from errorkb.patterns.likeness import ALIKE, likeness
from errorkb.vocabulary import Origin


def keep_respelt_ids(earlier: Release, release: Release) -> None:
    at_line: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
    for path, line, record in release.sites.values_list("path", "line", "record"):
        at_line[path, line].append(record)
    vanished = earlier.sites.exclude(record__in=release.sites.values("record"))
    for site in vanished.select_related("record__project"):
        old = site.record
        successors = ErrorRecord.objects.filter(pk__in=at_line[site.path, site.line])
        scores = {new: likeness(old.message, new.message) for new in successors}
        # Platform records share a path and have no line, so only their wording can pair them.
        if scores and (site.line or max(scores.values()) >= ALIKE):
            _follow(old, max(scores, key=scores.__getitem__))
        elif site.line and (moved := _moved(old, release)):
            _follow(old, moved)


def _moved(old: ErrorRecord, release: Release) -> ErrorRecord | None:
    """A constant's message, once the scanner has followed it to the line that raises it."""
    in_file = release.sites.filter(record__file_path=old.file_path).values("record")
    scores = {
        new: likeness(old.message, new.message)
        for new in ErrorRecord.objects.filter(pk__in=in_file)
    }
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] >= ALIKE else None


def _follow(old: ErrorRecord, new: ErrorRecord) -> None:
    Alias.objects.filter(target=old.uid).update(target=new.uid)
    Alias.objects.update_or_create(
        uid=old.uid, defaults={"project": old.project, "slug": old.slug, "target": new.uid}
    )
    belongs = {"project": old.project, "template_key": old.template_key}
    if Mute.objects.filter(**belongs).exists():
        Mute.objects.get_or_create(project=old.project, template_key=new.template_key)
    for advice in (
        Advice.objects.visible().filter(**belongs, follows="").exclude(origin=Origin.BUNDLED)
    ):
        Advice.objects.get_or_create(
            project=old.project,
            template_key=new.template_key,
            origin=advice.origin,
            staged=False,
            defaults=advice_fields(old.project, new.template, Origin(advice.origin), advice.text),
        )
