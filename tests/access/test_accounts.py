import io
import re

import pytest
from django.contrib.auth.models import Group
from django.core.management import CommandError, call_command
from django.test import Client

from errorkb.access.models import ApiToken
from tests.access.people import PASSWORD, account, signed_in
from tests.web.helpers import text_of

pytestmark = pytest.mark.usefixtures("catalog")


@pytest.fixture
def token_command(monkeypatch):
    monkeypatch.setattr("errorkb.catalog.db.setup.ensure_ready", lambda: None)

    def run(*words):
        call_command("token", *words, stdout=(output := io.StringIO()))
        return output.getvalue().strip()

    return run


def asking(secret, path="/api/scans/1"):
    return Client().get(path, headers={"Authorization": f"Bearer {secret}"})


def test_signing_in_returns_to_the_page_and_signing_out_ends_it(client):
    assert "errorkb createsuperuser" in text_of(client.get("/-/sign-in/"))
    account("ada").groups.add(Group.objects.get(name="Editors"))
    form = {"username": "ada", "password": PASSWORD}
    assert client.post("/-/sign-in/", form | {"next": "https://elsewhere.example/"}).url == "/"
    assert client.post("/-/sign-in/", form | {"next": "/-/team/"}, follow=True).status_code == 200
    client.post("/-/sign-out/")
    assert client.get("/-/team/").url == "/-/sign-in/?next=/-/team/"


def test_the_admin_has_no_sign_in_of_its_own(client, editor):
    assert client.post("/-/admin/login/", {"username": "a"}).url == "/-/sign-in/?next=/-/admin/"
    assert editor.get("/-/admin/", follow=True).status_code == 403


def test_a_token_is_shown_once_stored_hashed_and_revoked_only_by_its_user(editor):
    secret = re.search(r"ekb_[\w-]+", editor.post("/-/account/", {"name": "CI"}).text)[0]
    assert secret[4:] not in editor.get("/-/account/").text + str(ApiToken.objects.values().get())
    revoke = f"/-/account/tokens/{ApiToken.objects.get().pk}/revoke/"
    signed_in(account("other")).post(revoke)
    assert asking(secret).status_code == 404
    assert ApiToken.objects.get().last_used_on
    editor.post(revoke)
    assert "revoked" in asking(secret).json()["error"]


def test_a_token_opens_neither_accounts_nor_the_admin_and_ends_with_its_account(admin_user):
    secret = ApiToken.issue(admin_user, "CI")
    assert [asking(secret, path).status_code for path in ("/-/account/", "/-/admin/")] == [302, 302]
    admin_user.is_active = False
    admin_user.save()
    assert asking(secret).status_code == 401


def test_the_command_makes_tokens_for_readers_and_editors(token_command):
    reader = token_command("create", "ci", "--new", "reader")
    writer = token_command("create", "deploy", "--new", "editor", "--name", "pins")
    assert (asking(reader).status_code, asking(writer).status_code) == (403, 404)
    number, *rest = token_command("list").splitlines()[1].split()
    assert rest[:2] == ["deploy", "pins"]
    token_command("revoke", number)
    assert asking(writer).status_code == 401
    for words in (("revoke", number), ("create", "nobody"), ("create", "ci", "--new", "editor")):
        with pytest.raises(CommandError, match=r"no token|no active account|already exists"):
            token_command(*words)
