"""Editing any record's advice, its history, and muting it."""

from itertools import pairwise

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from errorkb.catalog import editing
from errorkb.catalog.advice.text import AdviceText
from errorkb.team import changes, saving
from errorkb.team.forms import AdviceForm, differences, fields_of
from errorkb.team.history import AdviceVersion, version_at, versions_of
from errorkb.team.views.common import for_editors, posted_number, record_or_404


@for_editors
@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: HttpRequest, uid: str) -> HttpResponse:
    view = record_or_404(uid)
    based_on = posted_number(request, "based_on") if request.POST else changes.version_of(view)
    base = version_at(view, based_on)
    form = AdviceForm(request.POST or None, base.text if base else changes.editable_text(view))
    conflict, status = None, 400 if form.errors else 200
    if form.is_valid():
        try:
            opened_with = base.text if base else AdviceText()
            saved = saving.save_advice(uid, opened_with, form.text(), request.user.get_username())
        except saving.EditConflictError as error:
            view, conflict, status = record_or_404(uid), error, 409
            form, based_on = AdviceForm(None, error.merged.advice), changes.version_of(view)
        else:
            messages.success(request, _outcome(form, changes.editable_text(saved)))
            return redirect(saved.record)
    context = {
        "view": view,
        "advice_form": form,
        "holes": changes.advice_template(view).holes,
        "based_on": based_on,
        "conflict": conflict,
    }
    return render(request, "team/advice.html", context, status=status)


def _outcome(form: AdviceForm, saved: AdviceText) -> str:
    if not form.has_changed():
        return "You changed nothing, so the advice stays as it is."
    if differences(fields_of(form.text()), fields_of(saved)):
        return "The advice is saved, together with changes that someone else made meanwhile."
    return "The advice is saved, and applies from now on."


@for_editors
@require_safe
def history(request: HttpRequest, uid: str) -> HttpResponse:
    view = record_or_404(uid)
    versions = [
        (version, differences(fields_of(earlier.text), fields_of(version.text)))
        for version, earlier in pairwise([*versions_of(view), AdviceVersion(0, AdviceText())])
    ]
    context = {"view": view, "versions": versions, "based_on": changes.version_of(view)}
    return render(request, "team/history.html", context)


@for_editors
@require_POST
def restore(request: HttpRequest, uid: str) -> HttpResponse:
    view = record_or_404(uid)
    if not (version := version_at(view, posted_number(request, "version"))):
        raise Http404
    author, based_on = request.user.get_username(), posted_number(request, "based_on")
    try:
        changes.save_advice(
            view, version.text if version.is_teams else None, author=author, based_on=based_on
        )
    except editing.StaleEditError as error:
        # A second click finds that the first has done it.
        wanted = version.text if version.is_teams else None
        if (error.current and error.current.text) != wanted:
            messages.warning(request, "Someone else saved first, so nothing was restored.")
            return redirect("team:history", view.id)
    messages.success(request, "That advice is restored, as a new version.")
    return redirect(view.record)


@for_editors
@require_POST
def mute(request: HttpRequest, uid: str) -> HttpResponse:
    record, muted = record_or_404(uid).record, request.POST.get("muted") == "yes"
    editing.set_muted(record.project, record.template_key, muted, request.user.get_username())
    outcome = "Muted: it now ranks as noise in a diagnosis." if muted else "It is no longer muted."
    messages.success(request, outcome)
    return redirect(record)
