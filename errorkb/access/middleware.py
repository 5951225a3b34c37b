"""The rules that hold for every route, so that a new one is closed until it is opened."""

from collections.abc import Callable

from django.conf import settings
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.cache import patch_cache_control

from errorkb.access.clients import (
    is_from_another_page,
    is_from_this_machine,
    network_of,
    wants_json,
)
from errorkb.access.failures import refusal
from errorkb.access.lanes import TAKING_LOGS
from errorkb.access.models import TOKEN_PREFIX, ApiToken
from errorkb.access.throttles import Throttle
from errorkb.access.unsaved import ask_to_sign_in
from errorkb.matcher.stream.deadline import time_limit

View = Callable[[HttpRequest], HttpResponse]

# A leaked token must not be able to make more tokens or accounts.
_CLOSED_TO_TOKENS = ("/-/admin/", "/-/account/")
_MOST_MEGABYTES = 4
_LOCAL_ONLY = (
    "this site serves only the machine that it runs on; "
    "whoever runs it can set ERRORKB_ACCESS to private or public"
)
_OTHER_PAGE = "this site is local, so pages of other sites may link to it but not use it"
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST, PUT, DELETE",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, If-None-Match",
    "Access-Control-Max-Age": "86400",
}


def cross_origin(get_response: View) -> View:
    """Other sites' scripts may read a public site's JSON, never with a visitor's cookies."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.ERRORKB_ACCESS != "public" or not wants_json(request):
            return get_response(request)
        if request.method == "OPTIONS" and "Access-Control-Request-Method" in request.headers:
            response = HttpResponse(status=204, headers=_PREFLIGHT)
        else:
            response = get_response(request)
        response["Access-Control-Allow-Origin"] = "*"
        response["Access-Control-Expose-Headers"] = "ETag, Retry-After"
        return response

    return middleware


class Gate:
    """Refuses a request, or admits it with a deadline, as its token's user if it has one."""

    def __init__(self, get_response: View) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        has_left = request.META.get("waitress.client_disconnected")
        with time_limit(settings.ERRORKB_DEADLINE_SECONDS, has_left):
            response = _refusal(request) or self._get_response(request)
        if settings.ERRORKB_ACCESS != "public":
            patch_cache_control(response, private=True)
        return response


def token_of(request: HttpRequest) -> ApiToken | None:
    """The token that the gate admitted the request with."""
    return getattr(request, "api_token", None)


def _refusal(request: HttpRequest) -> HttpResponse | None:
    if request.path_info in ("/healthz", "/healthz/"):
        return None
    if settings.ERRORKB_ACCESS == "local" and not is_from_this_machine(request):
        return refusal(request, 403, _LOCAL_ONLY)
    if settings.ERRORKB_ACCESS == "local" and is_from_another_page(request):
        return refusal(request, 403, _OTHER_PAGE)
    if _is_oversized(request):
        return refusal(request, 413, f"the request is over the limit of {_MOST_MEGABYTES} MB")
    if request.path_info == reverse(settings.LOGIN_URL):
        return None
    return _adopt_token(request) or _refuse_stranger(request) or _refuse_flood(request)


def _is_oversized(request: HttpRequest) -> bool:
    """Django has one limit for all forms, and ours must fit a log, which is costly to decode."""
    if request.path_info in (*TAKING_LOGS, reverse("team:upload")):
        return False
    declared = request.headers.get("Content-Length", "")
    return declared.isdecimal() and float(declared) > _MOST_MEGABYTES * 2**20


def _adopt_token(request: HttpRequest) -> HttpResponse | None:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    # A proxy that signs people in may send a bearer token of its own.
    is_ours = scheme.lower() == "bearer" and secret.strip().startswith(TOKEN_PREFIX)
    if not is_ours or request.path_info.startswith(_CLOSED_TO_TOKENS):
        return None
    if not (token := ApiToken.find(secret.strip())):
        return refusal(request, 401, "that API token is not known, or has been revoked")
    token.note_use()
    request.user = token.user
    request.api_token = token  # type: ignore[attr-defined]
    return None


def _refuse_stranger(request: HttpRequest) -> HttpResponse | None:
    if settings.ERRORKB_ACCESS != "private" or request.user.is_authenticated:
        return None
    if wants_json(request):
        return refusal(request, 401, "this site is private: send `Authorization: Bearer TOKEN`")
    return ask_to_sign_in(request)


def _refuse_flood(request: HttpRequest) -> HttpResponse | None:
    """All that a stranger may post is work: a log to match or share, or a check to run."""
    if request.method != "POST" or is_from_this_machine(request) or request.user.is_authenticated:
        return None
    throttle = Throttle("anonymous", settings.ERRORKB_ANONYMOUS_RATE, seconds=60)
    try:
        wait = throttle.use(network_of(request))
    except OperationalError:
        # Matching goes on when the disk is full, and the queue's bound still holds.
        return None
    reason = f"too many requests: wait {wait} s, sign in, or use an API token"
    return refusal(request, 429, reason, wait) if wait else None
