from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from errorkb.access import editors
from errorkb.access.unsaved import UnsavedForm, ask_to_sign_in
from errorkb.catalog.records import NotFoundError, RecordView, get_record

View = TypeVar("View", bound=Callable[..., HttpResponse])


def for_editors(view: View) -> View:
    """A stranger is asked to sign in, and a reader is refused. Nothing that was typed is lost."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not request.user.is_authenticated:
            return ask_to_sign_in(request)
        if not request.user.has_perm(editors.PERMISSION):
            raise PermissionDenied
        try:
            return view(request, *args, **kwargs)
        except (Http404, NotFoundError):
            if not (unsaved := UnsavedForm.posted_in(request)):
                raise Http404 from None
            context = {"unsaved": unsaved, "is_gone": True}
            return render(request, "registration/unsaved.html", context, status=404)

    return cast(View, guarded)


def record_or_404(uid: str) -> RecordView:
    try:
        return get_record(uid)
    except NotFoundError:
        raise Http404 from None


def posted_number(request: HttpRequest, name: str) -> int:
    """-1, which is no version, where the form does not say."""
    value = request.POST.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 10 else -1
