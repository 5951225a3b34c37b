from django.contrib import admin
from django.urls import reverse

from errorkb.access.models import ApiToken
from errorkb.catalog import editing, jobs
from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.models import CatalogState, Mute, Release
from errorkb.catalog.records import get_record
from errorkb.web.models import Share
from tests.catalog.builders import POOL, POOL_ID


def url(model, page, *arguments):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=arguments)


def act(client, row, action):
    form = {"action": action, "_selected_action": [row.pk]}
    client.post(url(type(row), "changelist"), form)


def test_every_page_opens_and_no_form_can_change_the_catalog(admin_client, admin_user, scan):
    scan(POOL)
    record = get_record(POOL_ID).record
    editing.save_advice(record.project, record.template, AdviceText("Ours."))
    editing.set_muted(record.project, record.template_key, True)
    jobs.enqueue("pypi:kiln")
    ApiToken.issue(admin_user, "CI")
    Share.objects.create(text="a log", expires_at="2999-01-01T00:00Z")
    assert admin_client.get("/-/admin/").status_code == 200
    for model in admin.site._registry:
        row = model.objects.first()
        for page in (url(model, "changelist") + "?q=a", url(model, "change", row.pk)):
            assert admin_client.get(page).status_code == 200
        if model._meta.app_label == "catalog":
            writes = (url(model, "add"), url(model, "change", row.pk), url(model, "delete", row.pk))
            assert {admin_client.post(page).status_code for page in writes} == {403}


def test_actions_go_through_the_catalog(admin_client, scan):
    scan(POOL, release="1.0")
    scan(POOL, release="2.0")
    act(admin_client, Release.objects.get(version="1.0"), "pin")
    act(admin_client, get_record(POOL_ID).record, "mute")
    act(admin_client, Mute.objects.get(), "unmute")
    assert get_record(POOL_ID).release.version == "1.0"
    assert (Mute.objects.count(), CatalogState.current().edits) == (0, 3)
