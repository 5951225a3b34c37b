"""What a project's page says of it as a whole: its modules, and how much of it has checks."""

from collections import Counter
from dataclasses import dataclass, replace
from posixpath import commonprefix

from django.db.models import Count, Q

from errorkb.catalog.models import ErrorRecord, Project, Site
from errorkb.catalog.search import Filters, browse
from errorkb.scanner.site import SiteKind

_MOST_MODULES = 200


@dataclass(frozen=True, slots=True)
class ModuleLink:
    """A folder, whose path ends in a slash, or a file."""

    name: str
    path: str
    count: int = 0


@dataclass(frozen=True, slots=True)
class Coverage:
    sites: int = 0
    # Raises and asserts with a message: the sites that a condition guards.
    guarded: int = 0
    checked: int = 0

    @property
    def percent(self) -> int:
        return 100 * self.checked // self.guarded


def message_counts() -> dict[int, int]:
    """By project's id: how many errors its list has."""
    by_project = ErrorRecord.objects.browsable().values_list("project").order_by()
    return dict(by_project.annotate(Count("template_key", distinct=True)))


def modules_in(filters: Filters) -> list[ModuleLink]:
    """What is in the chosen folder, or beside the chosen file. Lone subfolders are skipped."""
    folder = filters.path[: filters.path.rfind("/") + 1]
    records = browse(replace(filters, path=folder)).order_by()
    inside = list(records.values_list("file_path", "template_key"))
    depth = max(commonprefix([name for name, _ in inside]).rfind("/") + 1, len(folder))
    held = {(name[: name.find("/", depth) + 1] or name, key) for name, key in inside}
    counts = Counter(child for child, _ in sorted(held)).most_common(_MOST_MODULES)
    modules = [ModuleLink(child[depth:], child, count) for child, count in counts]
    return sorted(modules, key=lambda module: (not module.path.endswith("/"), module.path))


def trail_to(path: str) -> list[ModuleLink]:
    """Each folder on the way to a path, and the path itself."""
    ends = [position + 1 for position, character in enumerate(path) if character == "/"]
    if path and not path.endswith("/"):
        ends.append(len(path))
    return [
        ModuleLink(path[start:end].rstrip("/"), path[:end])
        for start, end in zip([0, *ends], ends, strict=False)
    ]


def coverage_by_release(project: Project) -> dict[int, Coverage]:
    guarded = Q(kind__in=[SiteKind.RAISE, SiteKind.ASSERT], record__has_message=True)
    sites = Site.objects.filter(release__project=project, release__published=True)
    rows = sites.values_list("release").annotate(
        Count("pk"),
        guarded=Count("pk", filter=guarded),
        checked=Count("pk", filter=guarded & Q(stored_check__isnull=False)),
    )
    return {release: Coverage(*counts) for release, *counts in rows}
