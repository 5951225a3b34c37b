import bz2

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.logs.packing import PNG, zipped
from tests.web.helpers import ACCEPTANCE_LOG

pytestmark = pytest.mark.usefixtures("bundled")


def test_an_archive_may_be_the_body(client):
    body = zipped({"job/a.log.bz2": bz2.compress(ACCEPTANCE_LOG.encode()), "shot.png": PNG})
    reply = client.post("/api/match", body, content_type="application/zip").json()
    assert (reply["findings"][0]["file"], reply["findings"][0]["line"]) == ("job/a.log.bz2", 5)
    assert reply["notes"] == ["Not read: shot.png is a PNG image, not a log."]


def test_a_file_that_is_no_log_is_refused_by_name(client):
    response = client.post("/api/match", {"file": SimpleUploadedFile("shot.png", PNG)})
    assert response.status_code == 400
    assert response.json() == {"error": "shot.png is a PNG image, not a log"}
