"""A team's own records."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.editing import StaleEditError
from errorkb.catalog.models import Project, Release
from errorkb.catalog.records import RecordView
from errorkb.errors import InputError
from errorkb.matcher import propose_template
from errorkb.patterns import unparse
from errorkb.team import changes
from errorkb.team.forms import AdviceForm, RecordForm, advice_differences, sentence
from errorkb.team.trial import Trial, records_matching, try_out
from errorkb.team.views.common import for_editors, posted_number, record_or_404
from errorkb.text import storable

_FIRST_PROJECT = "team/errors"


@for_editors
@require_POST
def propose(request: HttpRequest) -> HttpResponse:
    """The form for a new record, filled in from an unknown finding."""
    text = storable(request.POST.get("text", ""))[: changes.LONGEST_MESSAGE].replace("\r\n", "\n")
    error_class = storable(request.POST.get("error_class", ""))[:255]
    template, sample = propose_template(text), f"{error_class}: {text}" if error_class else text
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
    view = _own_or_404(uid) if uid else None
    initial = RecordForm.values_of(view) if view else {"repo": _usual_project()}
    form = RecordForm(request.POST or None, initial)
    advice = AdviceForm(request.POST or None, view.text if view else AdviceText())
    if not form.is_bound:
        return _page(request, form, advice, view, based_on=changes.version_of(view) if view else 0)
    # An id that leads to another record was respelt by someone else meanwhile.
    based_on = posted_number(request, "based_on") if not view or view.id == uid else -1
    if "test" in request.POST:
        # Advice that is not written yet is no fault while testing.
        advice.fields["meaning"].required = False
        return _page(request, form, advice, view, based_on=based_on)
    if form.is_valid() and advice.is_valid():
        try:
            return _save(request, form, advice.text(), view, based_on)
        except StaleEditError:
            return _conflict_page(request, form, advice, _own_or_404(uid))
        except InputError as error:
            form.add_error(None, sentence(error))
    return _page(request, form, advice, view, based_on=based_on, status=400)


@for_editors
@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HttpRequest, uid: str) -> HttpResponse:
    view = _own_or_404(uid)
    if request.method != "POST":
        return render(request, "team/delete.html", {"view": view})
    changes.delete_record(view)
    messages.success(request, "The record is deleted.")
    return redirect("team:home")


def _save(
    request: HttpRequest, form: RecordForm, text: AdviceText, view: RecordView | None, based_on: int
) -> HttpResponse:
    draft, author = form.draft(text), request.user.get_username()
    if view:
        saved = changes.update_record(view.id, draft, author=author, based_on=based_on)
    else:
        saved = changes.create_record(draft, author=author)
    sample = form.cleaned_data["sample"]
    if sample and records_matching(sample)[:1] != [saved.id]:
        messages.warning(request, "The record is saved, but your test line does not find it first.")
    else:
        messages.success(request, "The record is saved, and matches from now on.")
    return redirect(saved.record)


def _conflict_page(
    request: HttpRequest, form: RecordForm, advice: AdviceForm, current: RecordView
) -> HttpResponse:
    differences = [
        (form[name].label, theirs, ours)
        for name, theirs in RecordForm.values_of(current).items()
        if (ours := form.data.get(name, "").strip()) != theirs
    ]
    conflict = {"differences": differences + advice_differences(current.text, advice.text())}
    based_on = changes.version_of(current)
    return _page(request, form, advice, current, based_on=based_on, conflict=conflict, status=409)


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
    projects = Project.objects.visible().values_list("repo", flat=True)
    context |= {"form": form, "advice_form": advice, "view": view, "projects": projects}
    return render(request, "team/record.html", context, status=status)


def _trial(form: RecordForm, view: RecordView | None) -> Trial | None:
    if "message" in form.errors or not (sample := form.cleaned_data.get("sample")):
        return None
    given = form.cleaned_data
    return try_out(given["message"], given.get("condition", ""), sample, view.id if view else "")


def _own_or_404(uid: str) -> RecordView:
    view = record_or_404(uid)
    if not changes.is_own(view):
        raise Http404
    return view


def _usual_project() -> str:
    latest = Release.objects.published().filter(kind=Release.Kind.TEAM).order_by("-pk")
    return latest.values_list("project__repo", flat=True).first() or _FIRST_PROJECT
