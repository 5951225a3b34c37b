"""A launch command's problems. Nothing here stores or logs the command."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_cache_control
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from errorkb.addresses import base_url
from errorkb.catalog.launch.programs import ScannedPrograms
from errorkb.errors import InputError
from errorkb.logs import LogInput
from errorkb.report.preflight import coverage, headline
from errorkb.text import storable

_FIELDS = ("command", "release", "to", "repo", "model_config")


# It changes nothing, and another site cannot read the reply.
@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def preflight_page(request: HttpRequest) -> HttpResponse:
    return checked_page(request, {name: storable(request.POST.get(name, "")) for name in _FIELDS})


def pasted_launch(logs: list[LogInput]) -> str:
    """The text of a paste that holds a launch command, as opposed to words to search for."""
    from errorkb.catalog.launch.preflight import find_launches
    from errorkb.preflight.local_files import text_from

    if len(logs) != 1:
        return ""
    try:
        logs[0].stream.seek(0)
        text = storable(text_from(logs[0].stream))
        launches = find_launches(ScannedPrograms(), text)
    except InputError:
        return ""
    finally:
        logs[0].stream.seek(0)
    words = (word for each in launches for word in (each.entry, *each.arguments))
    return text if any(each.startswith("-") or "/" in each for each in words) else ""


def checked_page(request: HttpRequest, given: Mapping[str, str]) -> HttpResponse:
    context: dict[str, Any] = {"given": given}
    try:
        context |= _results(request, given) if given["command"].strip() else {}
    except InputError as error:
        context["problem"] = str(error)
    response = render(
        request, "web/preflight/page.html", context, status=400 if "problem" in context else 200
    )
    patch_cache_control(response, private=True)
    return response


def _results(request: HttpRequest, given: Mapping[str, str]) -> dict[str, Any]:
    from errorkb.catalog.launch.preflight import model_config_from, preflight_text

    reply = preflight_text(
        given["command"],
        model_config=model_config_from(given.get("model_config"), "the model's config"),
        base_url=base_url(request),
        release=given.get("release"),
        to=given.get("to"),
        repo=given.get("repo"),
    )
    results = [
        {
            "command": each,
            "problems": problems,
            "headline": headline(each, problems),
            "coverage": coverage(each),
        }
        for each, problems in reply.by_command()
    ]
    family = sorted(ScannedPrograms().family(reply.package or ""), key=lambda each: each.age)
    return {"reply": reply, "results": results, "versions": [each.version for each in family]}
