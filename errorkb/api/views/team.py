"""Routes with which a team edits advice, mutes messages, pins releases and starts scans."""

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from errorkb.api import shapes, writes
from errorkb.api.requests import validated
from errorkb.api.tokens import IsEditor
from errorkb.api.views.records import record_or_404, record_reply
from errorkb.catalog import deployments
from errorkb.catalog.editing import set_muted
from errorkb.catalog.models import Release, ScanJob
from errorkb.catalog.releases import pin_release
from errorkb.team import changes


@extend_schema(tags=["team"])
class EditorsView(APIView):
    permission_classes = [IsEditor]


class AdviceView(EditorsView):
    @extend_schema("editAdvice", request=writes.AdviceEdit, responses={200: shapes.RECORD_REPLY})
    def post(self, request: Request, uid: str) -> Response:
        """Save a new version of any record's advice. Keys that are left out stay as shown."""
        view, given = record_or_404(request, uid), validated(writes.AdviceEdit, request.data)
        text = writes.advice_from(given, changes.editable_text(view))
        author = request.user.get_username()
        changes.save_advice(view, text, author=author, based_on=given["basedOn"])
        return record_reply(request, record_or_404(request, uid))


class MuteView(EditorsView):
    @extend_schema("mute", request=None, responses={204: None})
    def put(self, request: Request, uid: str) -> Response:
        """Mark the record's message as noise."""
        return self._set(uid, muted=True)

    @extend_schema("unmute", responses={204: None})
    def delete(self, request: Request, uid: str) -> Response:
        """Rank the record's message as usual again."""
        return self._set(uid, muted=False)

    def _set(self, uid: str, muted: bool) -> Response:
        record = record_or_404(self.request, uid).record
        set_muted(record.project, record.template_key, muted, self.request.user.get_username())
        return Response(status=204)


class DeployedView(EditorsView):
    @extend_schema("pinRelease", request=writes.DeployedRelease, responses={204: None})
    def put(self, request: Request) -> Response:
        """Pin the release of a package that you run."""
        given = validated(writes.DeployedRelease, request.data)
        held = Release.objects.scanned().filter(package__iexact=given["package"])
        is_pinning = given["version"] is not None
        named = held.filter(version=given["version"]) if is_pinning else held
        if not named:
            raise NotFound("that release has not been scanned")
        for release in named:
            if not deployments.is_default(given["deployment"]):
                deployments.set_pin(given["deployment"], release.package, given["version"])
            elif is_pinning or release.deployed:
                pin_release(release, deployed=is_pinning)
        return Response(status=204)


class ScanList(EditorsView):
    @extend_schema("queueScan", request=writes.NewScan, responses={202: shapes.SCAN})
    def post(self, request: Request) -> Response:
        """Scan a PyPI or npm package in the background."""
        job = changes.queue_package(validated(writes.NewScan, request.data)["source"])
        return Response(_scan_json(job), 202)


class ScanDetail(EditorsView):
    @extend_schema("getScan", responses={200: shapes.SCAN})
    def get(self, request: Request, number: str) -> Response:
        """A scan's progress or result."""
        if not (job := ScanJob.objects.filter(pk=number).first()):
            raise NotFound("not found")
        return Response(_scan_json(job))


def _scan_json(job: ScanJob) -> dict[str, object]:
    return {
        "id": job.pk,
        "source": job.source,
        "status": job.status,
        "detail": job.detail,
        "filesDone": job.files_done,
        "filesTotal": job.files_total,
    }
