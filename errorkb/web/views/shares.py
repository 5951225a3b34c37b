"""Passing a result on: masked previews, a link that expires, and deletion without an account."""

import json
from collections.abc import Callable
from datetime import timedelta
from functools import wraps

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from errorkb.addresses import base_url
from errorkb.catalog.diagnosis import diagnose
from errorkb.catalog.serializers.reply import build_reply
from errorkb.errors import InputError, TooLargeError
from errorkb.logs import LogInput, redact
from errorkb.report.findings import describe_reply
from errorkb.report.markdown import as_markdown
from errorkb.text import storable
from errorkb.web.models import Share, unguessable
from errorkb.web.result import share_text
from errorkb.web.result.page import Result
from errorkb.web.views.results import result_page

LONGEST_SHARE = 500_000
# Anyone may share, so the room that shares take is bounded.
MOST_SHARES = 10_000

_LONGEST_RESULT = 2 * LONGEST_SHARE
_KEY_COOKIE = "share_key"
_LIFETIMES = {1: "1 hour", 24: "1 day", 7 * 24: "7 days", 30 * 24: "30 days"}
_TOO_LONG = f"A share holds at most {LONGEST_SHARE:,} characters. Remove some lines."

View = Callable[[HttpRequest], HttpResponse]


class ShareForm(forms.Form):
    log = forms.CharField(
        label="What will be shared",
        max_length=LONGEST_SHARE,
        error_messages={"max_length": _TOO_LONG},
        widget=forms.Textarea({"class": "mono", "rows": 14, "spellcheck": "false"}),
    )
    hours = forms.TypedChoiceField(
        label="Delete it after", choices=_LIFETIMES, coerce=int, initial=7 * 24
    )
    # The masked result that `log` is the text of. Without it, `log` is diagnosed when opened.
    result = forms.CharField(required=False, widget=forms.HiddenInput)
    # Tells a form that was sent twice from two previews of the same log.
    preview = forms.CharField(required=False, widget=forms.HiddenInput, initial=unguessable)

    def clean(self) -> None:
        Share.objects.purge()
        if Share.objects.count() >= MOST_SHARES:
            raise forms.ValidationError("This site holds all the shares that it can. Try later.")
        if self.errors:
            return
        try:
            self.cleaned_data["content"] = self._content()
        except InputError as error:
            raise forms.ValidationError(str(error)) from error

    def save(self) -> Share:
        """The same form gives the same share, so that a double click makes only one."""
        data = self.cleaned_data
        sent = json.dumps([data["preview"] or unguessable(), data["log"], data["hours"]])
        token = salted_hmac(__name__, sent, algorithm="sha256").hexdigest()[:32]
        expiry = {"expires_at": timezone.now() + timedelta(hours=data["hours"])}
        return Share.objects.get_or_create(token=token, defaults=data["content"] | expiry)[0]

    def _content(self) -> dict[str, str]:
        """Masked again, since the preview can be edited or skipped."""
        text, signed = storable(self.cleaned_data["log"]), self.cleaned_data["result"]
        if not (signed and (result := share_text.edited(Result.from_signed(signed), text))):
            return {"text": redact(text)}
        stored = storable(json.dumps(result.masked().as_json(), ensure_ascii=False))
        if len(stored) > _LONGEST_RESULT:
            raise TooLargeError("This result is too large to share. Diagnose a part of the log.")
        return {"result": stored}


def _previewing(view: View) -> View:
    """A preview stores nothing, so it needs no CSRF token."""

    @csrf_exempt
    @require_POST
    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponse:
        try:
            return view(request)
        except InputError as error:
            status = 413 if isinstance(error, TooLargeError) else 400
            return render(request, "web/share_preview.html", {"problem": error}, status=status)

    return guarded


@_previewing
def preview(request: HttpRequest) -> HttpResponse:
    if signed := request.POST.get("result"):
        result = Result.from_signed(signed)
        masked = result.masked()
        before, after = share_text.as_text(result), share_text.as_text(masked)
        form = ShareForm(initial={"log": after, "result": masked.signed()})
    else:
        before = storable(request.POST.get("log", ""))
        if len(before) > LONGEST_SHARE:
            raise TooLargeError(_TOO_LONG)
        form = ShareForm(initial={"log": (after := redact(before))})
    context = {"form": form, "changed": _changed_lines(before, after)}
    return render(request, "web/share_preview.html", context)


@_previewing
def markdown_preview(request: HttpRequest) -> HttpResponse:
    if "share" in request.POST:
        if not (share := _live_share(request.POST["share"])):
            return _gone(request)
        result = _result_of(request, share)
    else:
        result = Result.from_signed(request.POST.get("result", ""))
    before, after = (as_markdown(describe_reply(each.reply)) for each in (result, result.masked()))
    context = {"markdown": after, "changed": _changed_lines(before, after)}
    return render(request, "web/markdown_preview.html", context)


@require_POST
def create(request: HttpRequest) -> HttpResponse:
    form = ShareForm(request.POST)
    if not form.is_valid():
        return render(request, "web/share_preview.html", {"form": form}, status=400)
    share = form.save()
    response = redirect(share)
    response.set_cookie(
        _KEY_COOKIE,
        share.deletion_key,
        expires=share.expires_at,
        path=share.get_absolute_url().rstrip("/"),
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )
    return response


@never_cache
@require_safe
def show(request: HttpRequest, token: str) -> HttpResponse:
    Share.objects.purge()
    if not (share := _live_share(token)):
        return _gone(request)
    owned = share.may_be_deleted_with(request.COOKIES.get(_KEY_COOKIE, ""))
    return result_page(request, _result_of(request, share), share=share, owned=owned)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HttpRequest, token: str, key: str) -> HttpResponse:
    share = _live_share(token)
    if not (share and share.may_be_deleted_with(key)):
        return _gone(request)
    if request.method != "POST":
        return render(request, "web/share_delete.html", {"share": share})
    share.delete()
    messages.success(request, "The shared log is deleted, and its link no longer works.")
    return redirect("web:home")


def _live_share(token: str) -> Share | None:
    return Share.objects.live().filter(token=storable(token)).first()


def _result_of(request: HttpRequest, share: Share) -> Result:
    if share.result:
        return Result.from_json(json.loads(share.result))
    # Masked once more, since an earlier release's rules may have stored it.
    logs = [LogInput.of(redact(share.text))]
    return Result.of(build_reply(diagnose(logs, count_hits=False), base_url(request)), logs)


def _changed_lines(before: str, after: str) -> list[str]:
    untouched = set(before.splitlines())
    return [line for line in dict.fromkeys(after.splitlines()) if line not in untouched]


def _gone(request: HttpRequest) -> HttpResponse:
    return render(request, "web/share_gone.html", status=404)
