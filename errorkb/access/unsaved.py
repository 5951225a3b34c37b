"""Keeps what an editor typed when the save could not go through, and offers to send it again.

The text travels in the page itself, so a stranger's post stores nothing on the server.
"""

import json
from dataclasses import dataclass
from typing import Self

from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.csrf import csrf_failure

_EDITORS_PAGES = "/-/team/"
# Every form that holds an editor's writing has this field.
_WRITING = "meaning"
_NOT_TYPED = ("csrfmiddlewaretoken", "base", "based_on")


@dataclass(frozen=True, slots=True)
class UnsavedForm:
    path: str
    fields: dict[str, str]

    @classmethod
    def posted_in(cls, request: HttpRequest) -> Self | None:
        """Only from our own pages, or another site could have its text offered for saving."""
        is_ours = request.headers.get("Sec-Fetch-Site") == "same-origin" or (
            request.headers.get("Origin") == f"{request.scheme}://{request.get_host()}"
        )
        if not (is_ours and request.path.startswith(_EDITORS_PAGES) and _WRITING in request.POST):
            return None
        fields = {name: str(request.POST[name]) for name in request.POST if name != _NOT_TYPED[0]}
        return cls(request.path, fields)

    @classmethod
    def from_json(cls, text: str) -> Self | None:
        try:
            path, fields = json.loads(text)
            is_ours = path.startswith(_EDITORS_PAGES)
            return cls(path, {name: str(fields[name]) for name in fields}) if is_ours else None
        except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
            return None

    def as_json(self) -> str:
        return json.dumps([self.path, self.fields])

    def typed(self) -> list[tuple[str, str]]:
        named = ((name, text) for name, text in self.fields.items() if name not in _NOT_TYPED)
        return [(name.replace("_", " ").capitalize(), text) for name, text in named if text]


def ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    if not (unsaved := UnsavedForm.posted_in(request)):
        return redirect_to_login(request.get_full_path())
    context = {"form": AuthenticationForm(), "unsaved": unsaved, "has_accounts": True}
    return render(request, "registration/login.html", context, status=403)


def offer_to_save(request: HttpRequest, unsaved: UnsavedForm, status: int = 200) -> HttpResponse:
    return render(request, "registration/unsaved.html", {"unsaved": unsaved}, status=status)


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in again, in any tab, expires the token of every form that was open."""
    if not (unsaved := UnsavedForm.posted_in(request)):
        return csrf_failure(request, reason)
    if request.user.is_authenticated:
        return offer_to_save(request, unsaved, status=403)
    return ask_to_sign_in(request)
