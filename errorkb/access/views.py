"""Signing in, and a user's own password and tokens."""

import math
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from errorkb.access.clients import is_from_this_machine, network_of
from errorkb.access.models import ApiToken
from errorkb.access.throttles import Throttle
from errorkb.access.unsaved import UnsavedForm, offer_to_save

_BY_NETWORK = Throttle("sign-in-from", limit=10, seconds=600)
# Higher, so that one stranger's guesses cannot lock an account's owner out.
_BY_ACCOUNT = Throttle("sign-in-as", limit=50, seconds=600)


class SignInForm(AuthenticationForm):
    """Attempts count before the password is checked, so that parallel guesses count too."""

    request: HttpRequest
    wait = 0

    def clean(self) -> dict[str, Any]:
        if is_from_this_machine(self.request):
            return super().clean()
        network, account = network_of(self.request), self.cleaned_data.get("username", "")
        self.wait = _BY_NETWORK.use(network) or _BY_ACCOUNT.use(account)
        if self.wait:
            minutes = math.ceil(self.wait / 60)
            raise forms.ValidationError(f"Too many failed attempts. Try again in {minutes} min.")
        cleaned = super().clean()
        if self.get_user():
            _BY_NETWORK.refund(network)
            _BY_ACCOUNT.refund(account)
        return cleaned


class SignIn(auth_views.LoginView):
    form_class = SignInForm

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        context |= {"has_accounts": User.objects.exists(), "unsaved": self._unsaved()}
        return super().get_context_data(**context)

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        response, unsaved = super().form_valid(form), self._unsaved()
        return offer_to_save(self.request, unsaved) if unsaved else response

    def _unsaved(self) -> UnsavedForm | None:
        return UnsavedForm.from_json(self.request.POST.get("unsaved", ""))

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_invalid(form)
        if wait := cast(SignInForm, form).wait:
            response.status_code = 429
            response["Retry-After"] = wait
        return response


def admin_sign_in(request: HttpRequest) -> HttpResponse:
    """The admin's own form would be a way round the throttle."""
    if request.user.is_authenticated and not request.user.is_staff:
        raise PermissionDenied
    return auth_views.redirect_to_login(request.GET.get("next", reverse("admin:index")))


class ChangePassword(SuccessMessageMixin, auth_views.PasswordChangeView):  # type: ignore[type-arg]
    template_name = "registration/password.html"
    success_url = reverse_lazy("access:account")
    success_message = "Your password is changed."


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=100)


@never_cache
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def account(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form, secret = TokenForm(request.POST or None), ""
    if form.is_valid():
        # Shown in this reply alone: a redirect would have to store it on the way.
        if secret := _first_token_named(user, form.cleaned_data["name"]):
            form = TokenForm()
        else:
            form.add_error("name", "You have a token for that. Revoke it, or give another name.")
    context = {"form": form, "secret": secret, "tokens": ApiToken.objects.filter(user=user)}
    return render(request, "registration/account.html", context)


@transaction.atomic
def _first_token_named(user: User, name: str) -> str:
    """Reloading the page sends its form again, and must not make a second token."""
    User.objects.select_for_update().get(pk=user.pk)
    is_taken = ApiToken.objects.filter(user=user, name=name).exists()
    return "" if is_taken else ApiToken.issue(user, name)


@login_required
@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    ApiToken.objects.filter(pk=pk, user=cast(User, request.user)).delete()
    messages.success(request, "The token no longer works.")
    return redirect("access:account")
