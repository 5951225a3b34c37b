"""Finds secrets by their place in a URL or a database's address."""

import re
from collections.abc import Iterator
from itertools import chain

from errorkb.logs.redaction import looks
from errorkb.logs.redaction.spans import Span

# postgres://app:SECRET@db. A password may hold @ and /, so it runs to the last @.
_PASSWORD = re.compile(
    r"(?::\\?/\\?/|%3A%2F%2F)[^\s:/\"']{0,200}?(?::|%3A)(?!\d++[/,]|\d++[?#]\w+=)"
    r"((?:(?!://|[\"'][,:)\]}]|\\n)\S){1,300})(?:@|%40)(?=[\w\[/(%-])"
)
# app:SECRET@tcp(db:3306)/shop, app:SECRET@db.internal
_WITHOUT_SCHEME = re.compile(
    r"(?<![\w./:@-])(?!mailto:)[A-Za-z][\w.-]{0,60}:(?!//)([^\s\"'/]{3,200})"
    r"@(?!sha256:)(?:(?:tcp|unix)\(|[A-Za-z][\w.-]*+(?::\d|/)|\d+\.\d+\.\d+\.\d)"
)
# https://SECRET@github.com, https://SECRET:x-oauth-basic@github.com, a Sentry DSN
_AS_USER = re.compile(r"://([\w.%+=~-]{12,300}+)(?::[^\s@/]{0,100})?@")
_IN_PATH = re.compile(
    r"(?:hooks\.slack\.com/(?:services|workflows|triggers)/|discord(?:app)?\.com/api/webhooks/"
    r"|\.office\.com/webhook\w*/|api\.telegram\.org/(?:file/)?bot|hooks\.zapier\.com/hooks/catch/"
    r"|hc-ping\.com/|\.infura\.io/v3/|\.anaconda\.org/t/|\.fury\.io/(?=\w{16}))([\w/@:-]{8,}+)"
)
# /callback?code=SECRET, /hooks/SECRET. Only if it looks like one: /hooks/useEffectOnce is none.
_CODE = re.compile(
    r"[?&](?:code|ticket|code_verifier|assertion)=([\w.%/+=~-]{8,}+)"
    r"|/(?:(?:web)?hooks?|tokens?|keys?|reset|invite|verify)/(?:\w{1,8}/)?([\w=-]{16,}+)(?!\.\w)"
)


def url_secrets(text: str) -> Iterator[Span]:
    for pattern in (_PASSWORD, _WITHOUT_SCHEME, _IN_PATH):
        for found in pattern.finditer(text):
            if not looks.is_harmless(found[1]):
                yield found.span(1)
    for found in chain(_AS_USER.finditer(text), _CODE.finditer(text)):
        group = found.lastindex or 1
        if looks.looks_secret(found[group]):
            yield found.span(group)
