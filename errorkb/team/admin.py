"""The admin. The catalog's rows depend on one another, so it changes them only by actions."""

from typing import TYPE_CHECKING, Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from errorkb.access import editors
from errorkb.access.models import ApiToken
from errorkb.catalog import editing, jobs, releases
from errorkb.catalog.models import (
    Advice,
    AdviceRevision,
    ErrorRecord,
    Mute,
    Project,
    Release,
    ScanJob,
)
from errorkb.text import shorten

if TYPE_CHECKING:
    ModelAdmin = admin.ModelAdmin[Any]
else:
    ModelAdmin = admin.ModelAdmin

admin.site.site_header = admin.site.site_title = "errorkb admin"
admin.site.index_title = "Accounts and catalog"


class Deletable(ModelAdmin):
    """Rows can be seen and deleted, and neither added nor changed."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ReadOnly(Deletable):
    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_edit_permission(self, request: HttpRequest) -> bool:
        """For actions."""
        return request.user.has_perm(editors.PERMISSION)


@admin.register(Project)
class ProjectAdmin(ReadOnly):
    list_display = ["repo", "language", "record_count"]
    search_fields = ["repo"]


@admin.register(Release)
class ReleaseAdmin(ReadOnly):
    list_display = ["__str__", "project", "kind", "deployed", "source_files", "analyzed_at"]
    list_filter = ["kind", "deployed", "ecosystem"]
    search_fields = ["package", "project__repo"]
    exclude = ["options"]
    ordering = ["-kind", "package", "age"]
    actions = ["pin", "unpin"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Release]:
        return Release.objects.published().select_related("project").defer("options")

    @admin.action(description="Pin as deployed", permissions=["edit"])
    def pin(self, request: HttpRequest, chosen: QuerySet[Release]) -> None:
        self._set_deployed(request, chosen, deployed=True)

    @admin.action(description="Unpin", permissions=["edit"])
    def unpin(self, request: HttpRequest, chosen: QuerySet[Release]) -> None:
        self._set_deployed(request, chosen.filter(deployed=True), deployed=False)

    def _set_deployed(
        self, request: HttpRequest, chosen: QuerySet[Release], deployed: bool
    ) -> None:
        for release in chosen.filter(kind=Release.Kind.SCANNED):
            releases.pin_release(release, deployed=deployed)
            messages.success(request, f"{release} is {'pinned' if deployed else 'unpinned'}.")


@admin.register(ErrorRecord)
class RecordAdmin(ReadOnly):
    list_display = ["uid", "short_message", "project", "severity", "hits"]
    list_filter = ["severity", "has_check", "project"]
    search_fields = ["=uid", "message"]
    fields = ["uid", "project", "message", "file_path", "severity", "error_class", "hits"]
    ordering = ["-hits", "pk"]
    actions = ["mute"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ErrorRecord]:
        return ErrorRecord.objects.visible().select_related("project")

    def view_on_site(self, record: ErrorRecord) -> str:
        return record.get_absolute_url()

    @admin.display(description="message")
    def short_message(self, record: ErrorRecord) -> str:
        return shorten(record.message, 120)

    @admin.action(description="Mute as noise", permissions=["edit"])
    def mute(self, request: HttpRequest, chosen: QuerySet[ErrorRecord]) -> None:
        for record in chosen:
            editing.set_muted(
                record.project, record.template_key, True, request.user.get_username()
            )
        messages.success(request, f"Muted {len(chosen)}.")


@admin.register(Advice)
class AdviceAdmin(ReadOnly):
    list_display = ["__str__", "project", "origin", "version", "updated_at"]
    list_filter = ["origin", "project"]
    fields = ["project", "origin", "version", "updated_at", "parts", "content"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Advice]:
        return Advice.objects.visible().select_related("project")


@admin.register(AdviceRevision)
class RevisionAdmin(ReadOnly):
    list_display = ["project", "advice", "version", "author", "saved_at"]
    list_filter = ["author"]
    ordering = ["-saved_at"]


@admin.register(Mute)
class MuteAdmin(ReadOnly):
    list_display = ["__str__", "author", "muted_at"]
    actions = ["unmute"]

    @admin.action(description="Unmute", permissions=["edit"])
    def unmute(self, request: HttpRequest, chosen: QuerySet[Mute]) -> None:
        for mute in chosen:
            editing.set_muted(mute.project, mute.template_key, False)
        messages.success(request, f"Unmuted {len(chosen)}.")


@admin.register(ScanJob)
class ScanJobAdmin(ReadOnly):
    list_display = ["source", "status", "attempts", "detail", "created_at", "finished_at"]
    list_filter = ["status"]
    ordering = ["-pk"]
    actions = ["scan_again"]

    @admin.action(description="Scan again", permissions=["edit"])
    def scan_again(self, request: HttpRequest, chosen: QuerySet[ScanJob]) -> None:
        for job in chosen:
            messages.success(request, f"{jobs.enqueue(job.source)} is queued.")


@admin.register(ApiToken)
class TokenAdmin(Deletable):
    list_display = ["name", "user", "created_at", "last_used_on"]
    fields = ["name", "user"]
