import argparse
from typing import Any

from django.db.models import Prefetch

from errorkb.catalog.models import CatalogState, Project, Release
from errorkb.catalog.serializers.public import repos_json
from errorkb.cli.base import CatalogCommand


class Command(CatalogCommand):
    help = "List the catalog's projects and their releases."

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="the /api/repos reply")

    def handle(self, *args: Any, json: bool, **options: Any) -> None:
        if json:
            version = CatalogState.current().dataset_version
            self.write_json({"repos": repos_json(), "datasetVersion": version})
            return
        releases = Release.objects.published().defer("options").order_by("rank")
        projects = Project.objects.visible().prefetch_related(Prefetch("releases", releases))
        rows = [(each.repo, f"{each.record_count:>7,}", _releases(each)) for each in projects]
        self.terminal().write_table(("Project", "Records", "Releases"), rows)


def _releases(project: Project) -> str:
    releases = project.releases.all()
    scanned = [
        f"{release}{' (deployed)' if release.deployed else ''}"
        for release in releases
        if release.kind == Release.Kind.SCANNED
    ]
    others = sorted({release.kind for release in releases} - {Release.Kind.SCANNED.value})
    return ", ".join([*scanned, *others])
