"""A client for any OpenAI-compatible chat endpoint."""

from collections.abc import Iterable
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from errorkb.ecosystems.errors import without_credentials
from errorkb.errors import InputError
from errorkb.text import shorten

_TIMEOUT_SECONDS = (10, 300)
_MOST_TOKENS = 1200
# Newer OpenAI models take only this limit, and their hidden reasoning counts towards it.
_MOST_TOKENS_WITH_REASONING = 8000
_BUSY = (408, 429, 500, 502, 503, 504)
_REFUSED_REQUEST = (400, 413, 422)


class EndpointError(InputError):
    """The endpoint cannot be used at all, so there is no point in going on."""


class UnusableReplyError(Exception):
    """This one request came to nothing."""


def _refused_setting(response: requests.Response, names: Iterable[str]) -> str | None:
    if response.status_code in _REFUSED_REQUEST and "support" in response.text.lower():
        return next((name for name in names if name in response.text), None)
    return None


class Endpoint:
    def __init__(self, url: str, model: str, key: str = "", *, backoff: float = 1.0) -> None:
        if not url.startswith(("http://", "https://")):
            raise EndpointError("the endpoint's address must start with http:// or https://")
        self.model = model
        self._tuning: dict[str, float] = {"temperature": 0.2, "max_tokens": _MOST_TOKENS}
        self._url = f"{url.rstrip('/')}/chat/completions"
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        # Retry waits for as long as a 429's Retry-After asks.
        self._retry = Retry(
            total=5,
            status_forcelist=_BUSY,
            allowed_methods=None,
            backoff_factor=backoff,
            raise_on_status=False,
        )

    def complete(self, messages: list[dict[str, str]], schema: dict[str, Any]) -> str:
        body = {"model": self.model, "messages": messages}
        shape = {"type": "json_schema", "json_schema": {"name": "advice", "schema": schema}}
        response = self._post_tuned(body | {"response_format": shape})
        if response.status_code in _REFUSED_REQUEST:
            # Not every server can constrain its output.
            response = self._post_tuned(body)
        return self._content(response)

    def _post_tuned(self, body: dict[str, Any]) -> requests.Response:
        """A setting that the endpoint refuses by name is not sent again."""
        tuning = self._tuning
        response = self._post(body | tuning)
        while refused := _refused_setting(response, tuning):
            tuning = {name: value for name, value in tuning.items() if name != refused}
            if refused == "max_tokens":
                tuning["max_completion_tokens"] = _MOST_TOKENS_WITH_REASONING
            self._tuning = tuning
            response = self._post(body | tuning)
        return response

    def _post(self, body: dict[str, Any]) -> requests.Response:
        try:
            with requests.Session() as session:
                session.mount(self._url, HTTPAdapter(max_retries=self._retry))
                return session.post(
                    self._url,
                    json=body,
                    headers=self._headers,
                    timeout=_TIMEOUT_SECONDS,
                    allow_redirects=False,
                )
        except requests.RequestException as error:
            address = without_credentials(self._url)
            raise EndpointError(f"cannot reach {address} ({type(error).__name__})") from error

    def _content(self, response: requests.Response) -> str:
        answer = f"{response.status_code}: {shorten(response.text[:1000], 200)}"
        if response.status_code in _REFUSED_REQUEST:
            raise UnusableReplyError(f"the endpoint refused it with {answer}")
        if response.status_code != 200:
            raise EndpointError(f"{without_credentials(self._url)} answered {answer}")
        try:
            content = response.json()["choices"][0]["message"]["content"]
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise UnusableReplyError("the reply is not a chat completion") from error
        if not isinstance(content, str):
            raise UnusableReplyError("the reply has no text")
        return content
