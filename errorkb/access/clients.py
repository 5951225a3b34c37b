"""Where a request comes from, and whether a program or a person reads the reply."""

import re
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from django.conf import settings
from django.http import HttpRequest

_FORWARDING = ("X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Forwarded", "Via")
_JSON_PATH = re.compile(r"/(?:(?:api|data|healthz)(?:/|\Z)|metrics/?\Z)")
_WITH_PORT = re.compile(r"\[(.+)\](?::\d+)?|([\d.]+):\d+")


def wants_json(request: HttpRequest) -> bool:
    return bool(_JSON_PATH.match(request.path_info))


def is_loopback(host: str) -> bool:
    address = _parsed(host)
    return address.is_loopback if address else host == "localhost"


def is_from_this_machine(request: HttpRequest) -> bool:
    """A proxy on this machine connects from loopback too, on behalf of anyone."""
    relayed = settings.ERRORKB_PROXIES or any(name in request.headers for name in _FORWARDING)
    return not relayed and is_loopback(request.META.get("REMOTE_ADDR", ""))


def is_from_another_page(request: HttpRequest) -> bool:
    """Whether another site's page sent it unseen. A link or form that opens our page is seen."""
    if site := request.headers.get("Sec-Fetch-Site"):
        is_seen = request.headers.get("Sec-Fetch-Dest") == "document"
        return site not in ("same-origin", "none") and not is_seen
    own = f"{request.scheme}://{request.get_host()}"
    return request.headers.get("Origin", own) != own


def network_of(request: HttpRequest) -> str:
    """What a throttle counts by. One IPv6 customer has a whole /64."""
    # Each proxy appends its peer. Whatever stands before those, the client wrote itself.
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    hops = [request.META.get("REMOTE_ADDR", ""), *reversed(forwarded)]
    trusted = settings.ERRORKB_PROXIES
    address = _parsed(hops[trusted]) if trusted < len(hops) else None
    address = address or _parsed(hops[0])
    if isinstance(address, IPv6Address):
        return str(IPv6Network((int(address), 64), strict=False))
    return str(address)


def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    found = _WITH_PORT.fullmatch(text.strip())
    try:
        address = ip_address(found[1] or found[2] if found else text.strip())
    except ValueError:
        return None
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address
