"""An editor with no shell uploads source, removes releases, and cancels scans."""

import io
import socket
import threading
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.utils import timezone

from errorkb.catalog import jobs, uploads
from errorkb.catalog.diagnosis import diagnose
from errorkb.catalog.models import Release, ScanJob
from tests.catalog.builders import POOL, POOL_LINE, raising
from tests.web.helpers import text_of

pytestmark = pytest.mark.usefixtures("catalog")


def upload(editor, name, content):
    form = {"archive": SimpleUploadedFile(name, content), "repo": "acme/kiln", "release": "7"}
    return text_of(editor.post("/-/team/uploads/", form, follow=True))


def test_uploaded_source_is_scanned_and_then_deleted(editor, transactional_db):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, text in raising("the kiln has gone cold overnight").items():
            archive.writestr(path, text)
    assert "my_kiln.zip waiting" in upload(editor, "my kiln.zip", packed.getvalue())
    assert jobs.run_next()
    view = diagnose("ValueError: the kiln has gone cold overnight").answers[0].view
    assert (view.repo, view.release.version) == ("acme/kiln", "7")
    assert not uploads.path_of(ScanJob.objects.get().source).parent.exists()


def test_a_bad_upload_is_named_without_the_servers_path(editor, transactional_db, settings):
    assert "notes.txt is not an archive".capitalize() in upload(editor, "notes.txt", b"x")
    upload(editor, "kiln.zip", b"not a zip")
    jobs.run_next()
    page = text_of(editor.get("/-/team/"))
    assert "Could not index kiln.zip" in page
    assert str(settings.ERRORKB_HOME) not in page


def test_a_release_is_removed_after_a_question(editor, scan):
    scan(POOL, release="1.0")
    path = f"/-/team/releases/{Release.objects.get().pk}/remove/"
    assert "Remove widgets 1.0?" in text_of(editor.get(path))
    assert diagnose(POOL_LINE).answers[0].view
    assert "is removed" in text_of(editor.post(path, follow=True))
    assert not diagnose(POOL_LINE).answers[0].view


def test_only_editors_see_a_failed_scan_and_they_can_dismiss_it(editor, settings):
    settings.ERRORKB_ACCESS = "public"
    failed = {"status": "failed", "detail": "not on index.test", "finished_at": timezone.now()}
    typo = ScanJob.objects.create(source="pypi:djagno", **failed)
    ScanJob.objects.create(source=jobs.starter_list()[0], **failed)
    seen = text_of(Client().get("/"))
    assert ("djagno" in seen, "index.test" in seen, "Could not index" in seen) == (
        False,
        False,
        True,
    )
    assert "pypi:djagno: not on index.test" in text_of(editor.get("/"))
    assert "djagno" not in text_of(editor.post(f"/-/team/scans/{typo.pk}/cancel/", follow=True))


def test_cancelling_breaks_a_wait_for_an_index_that_never_answers(transactional_db, monkeypatch):
    def cancel_once_connected():
        connections.append(index.accept()[0])
        jobs.cancel(job.pk)
        connection.close()

    with socket.create_server(("127.0.0.1", 0)) as index:
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{index.getsockname()[1]}/simple")
        job, connections = jobs.enqueue("pypi:kiln"), []
        threading.Thread(target=cancel_once_connected, daemon=True).start()
        assert jobs.run_next()
        # Had it waited for its time-out, it would have tried again on a second connection.
        index.setblocking(False)
        with pytest.raises(BlockingIOError):
            index.accept()
    connections[0].close()
    assert ScanJob.objects.get().status == "cancelled"
