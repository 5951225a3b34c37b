"""A team's own records."""

from functools import partial
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.models import Project, Release
from errorkb.catalog.records import NotFoundError, RecordView, get_record
from errorkb.errors import InputError
from errorkb.matcher import propose_template
from errorkb.patterns import Template, unparse
from errorkb.team import changes, saving
from errorkb.team.forms import AdviceForm, RecordForm, sentence
from errorkb.team.history import version_at
from errorkb.team.saving import EditedValues
from errorkb.team.trial import Trial, records_matching, try_out
from errorkb.team.views.common import for_editors, posted_number
from errorkb.text import storable

_FIRST_PROJECT = "team/errors"


@for_editors
@require_POST
def propose(request: HttpRequest) -> HttpResponse:
    """The form for a new record, filled in from an unknown finding."""
    text = storable(request.POST.get("text", ""))[: changes.LONGEST_MESSAGE].replace("\r\n", "\n")
    error_class = storable(request.POST.get("error_class", ""))[:255]
    # An exception with no message is known by its class alone.
    is_bare = text in ("", error_class)
    template = Template.of([error_class]) if is_bare else propose_template(text)
    sample = f"{error_class}: {'' if is_bare else text}".strip() if error_class else text
    initial = {
        "sample": sample,
        "message": unparse(template),
        "repo": _usual_project(),
        "exception": error_class,
        "severity": request.POST.get("severity"),
    }
    trial = try_out(template, "", sample) if template.has_words else None
    return _page(request, RecordForm(None, initial), AdviceForm(None, AdviceText()), trial=trial)


@for_editors
@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: HttpRequest, uid: str = "") -> HttpResponse:
    """Without an id, a new record."""
    view = _own_or_404(uid) if uid and not request.POST else _own(uid)
    base = _opened_with(request, view)
    form = RecordForm(request.POST or None, dict(base.record) or {"repo": _usual_project()})
    advice = AdviceForm(request.POST or None, base.advice)
    based_on = posted_number(request, "based_on") if request.POST else _version(view)
    page = partial(_page, request, form, advice, view, base=base.record, based_on=based_on)
    if "test" in request.POST:
        # Advice that is not written yet is no fault while testing.
        advice.fields["meaning"].required = False
    elif uid and not view:
        form.add_error(None, "This record was deleted meanwhile. Save again to write it anew.")
        return page(status=409)
    elif form.is_valid() and advice.is_valid():
        try:
            return _save(request, form, advice, view, base)
        except saving.EditConflictError as conflict:
            return _conflict_page(request, conflict, _own_or_404(uid))
        except InputError as error:
            form.add_error(None, sentence(error))
    return page(status=400 if form.is_bound and "test" not in request.POST else 200)


@for_editors
@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HttpRequest, uid: str) -> HttpResponse:
    if request.method != "POST":
        return render(request, "team/delete.html", {"view": _own_or_404(uid)})
    # A second click finds it gone.
    if view := _own(uid):
        changes.delete_record(view)
    messages.success(request, "The record is deleted.")
    return redirect("team:home")


def _opened_with(request: HttpRequest, view: RecordView | None) -> EditedValues:
    """What the form held when the editor opened it."""
    if not view:
        return EditedValues(AdviceText(), {})
    based_on = posted_number(request, "based_on") if request.POST else _version(view)
    if based_on == _version(view):
        return EditedValues(view.text, RecordForm.values_of(view))
    # History holds only the advice, so the form carries the record's other fields.
    version, record = version_at(view, based_on), QueryDict(request.POST.get("base", ""))
    fields = {name: str(record[name]) for name in record}
    return EditedValues(version.text if version else AdviceText(), fields)


def _save(
    request: HttpRequest,
    form: RecordForm,
    advice: AdviceForm,
    view: RecordView | None,
    base: EditedValues,
) -> HttpResponse:
    ours, author = EditedValues(advice.text(), form.values()), request.user.get_username()
    saved = saving.save_record(view.id if view else "", base, ours, author)
    sample = form.cleaned_data["sample"]
    if sample and records_matching(sample)[:1] != [saved.id]:
        messages.warning(request, "The record is saved, but your test line does not find it first.")
    else:
        messages.success(request, "The record is saved, and matches from now on.")
    return redirect(saved.record)


def _conflict_page(
    request: HttpRequest, conflict: saving.EditConflictError, current: RecordView
) -> HttpResponse:
    form = RecordForm(None, {**conflict.merged.record, "sample": request.POST.get("sample")})
    advice = AdviceForm(None, conflict.merged.advice)
    base, based_on = RecordForm.values_of(current), _version(current)
    return _page(
        request, form, advice, current, status=409, conflict=conflict, base=base, based_on=based_on
    )


def _page(
    request: HttpRequest,
    form: RecordForm,
    advice: AdviceForm,
    view: RecordView | None = None,
    *,
    status: int = 200,
    **context: Any,
) -> HttpResponse:
    if form.is_bound:
        context["trial"] = _trial(form, view)
    context["base"] = urlencode(context.get("base", {}))
    projects = Project.objects.visible().values_list("repo", flat=True)
    context |= {"form": form, "advice_form": advice, "view": view, "projects": projects}
    return render(request, "team/record.html", context, status=status)


def _trial(form: RecordForm, view: RecordView | None) -> Trial | None:
    if "message" in form.errors or not (sample := form.cleaned_data.get("sample")):
        return None
    given = form.cleaned_data
    return try_out(given["message"], given.get("condition", ""), sample, view.id if view else "")


def _own(uid: str) -> RecordView | None:
    """None if there is no such record. One that the team did not write has no such page."""
    try:
        view = get_record(uid)
    except NotFoundError:
        return None
    if not changes.is_own(view):
        raise Http404
    return view


def _own_or_404(uid: str) -> RecordView:
    if not (view := _own(uid)):
        raise Http404
    return view


def _version(view: RecordView | None) -> int:
    return changes.version_of(view) if view else 0


def _usual_project() -> str:
    latest = Release.objects.published().filter(kind=Release.Kind.TEAM).order_by("-pk")
    return latest.values_list("project__repo", flat=True).first() or _FIRST_PROJECT
