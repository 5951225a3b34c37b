"""Editing any record's advice, its history, and muting it."""

from itertools import pairwise

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from errorkb.catalog import editing
from errorkb.catalog.advice.text import AdviceText
from errorkb.team import changes
from errorkb.team.forms import AdviceForm, advice_differences
from errorkb.team.history import Version, text_at, versions_of
from errorkb.team.views.common import for_editors, posted_number, record_or_404


@for_editors
@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: HttpRequest, uid: str) -> HttpResponse:
    view = record_or_404(uid)
    based_on = posted_number(request, "based_on") if request.POST else changes.version_of(view)
    form = AdviceForm(request.POST or None, text_at(view, based_on) or view.text)
    conflict, status = None, 400 if form.errors else 200
    if form.is_valid():
        try:
            changes.save_advice(
                view, form.text(), author=request.user.get_username(), based_on=based_on
            )
        except editing.StaleEditError:
            view = record_or_404(uid)
            merged = form.text(onto=view.text)
            form = AdviceForm(None, merged)
            conflict = {"differences": advice_differences(view.text, merged)}
            based_on, status = changes.version_of(view), 409
        else:
            messages.success(request, "The advice is saved, and applies from now on.")
            return redirect(view.record)
    context = {
        "view": view,
        "advice_form": form,
        "holes": changes.advice_template(view).holes,
        "based_on": based_on,
        "conflict": conflict,
    }
    return render(request, "team/advice.html", context, status=status)


@for_editors
@require_safe
def history(request: HttpRequest, uid: str) -> HttpResponse:
    view = record_or_404(uid)
    versions = [
        (version, advice_differences(earlier.text, version.text))
        for version, earlier in pairwise([*versions_of(view), Version(0, AdviceText())])
    ]
    context = {"view": view, "versions": versions, "based_on": changes.version_of(view)}
    return render(request, "team/history.html", context)


@for_editors
@require_POST
def restore(request: HttpRequest, uid: str) -> HttpResponse:
    view = record_or_404(uid)
    if not (text := text_at(view, posted_number(request, "version"))):
        raise Http404
    author, based_on = request.user.get_username(), posted_number(request, "based_on")
    try:
        changes.save_advice(view, text, author=author, based_on=based_on)
    except editing.StaleEditError:
        messages.warning(request, "Someone else saved first, so nothing was restored. Look again.")
        return redirect("team:history", view.id)
    messages.success(request, "That advice is restored, as a new version.")
    return redirect(view.record)


@for_editors
@require_POST
def mute(request: HttpRequest, uid: str) -> HttpResponse:
    record, muted = record_or_404(uid).record, request.POST.get("muted") == "yes"
    editing.set_muted(record.project, record.template_key, muted)
    outcome = "Muted: it now ranks as noise in a diagnosis." if muted else "It is no longer muted."
    messages.success(request, outcome)
    return redirect(record)
