"""Finds secrets by their own look: an issuer's prefix, a private key's frame, or randomness."""

import base64
import binascii
import re
from collections.abc import Iterator

from errorkb.logs.redaction import looks
from errorkb.logs.redaction.labelled import labels_in
from errorkb.logs.redaction.names import Secrecy
from errorkb.logs.redaction.spans import Span

# Issuers mark their tokens so that leaks can be found. Ours begin with ekb_.
_PREFIXES = (
    r"ekb_|hf_|api_org_|sk[-_]|[pr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|gl[a-z]{2,5}-"
    r"|gl(?:c|sa)_|npm_|pypi-|rubygems_|xox[a-z][.-]|xapp-|AIza|ya29\.|GOCSPX-|gsk_|r8_|dckr_[op]at_"
    r"|nvapi-|xai-|pplx-|tvly-|lsv2_|pcsk_|wandb_v1_|hv[sbr]\.|dapi|do[opr]_v1_|shp(?:at|ss|ca)_"
    r"|sq0[a-z]{3}-|SG\.|key-|sntry[su]_|sq[apu]_|lin_api_|ntn_|ATATT|ATBB|PMAK-|NRAK-|dp\.[a-z]{2}\."
    r"|pul-|tskey-|sbp_|sb_secret_|pscale_\w{2,5}_|xkeysib-|AGE-SECRET-KEY-|cio(?=\w{32})|pat-\w{3}-"
)
# A word also starts after an escape such as \n or %20.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
_PREFIXED = re.compile(rf"{_START}(?:{_PREFIXES})((?:[\w+=-]|\.(?=[\w-]{{12}})){{12,}}+)")
_FIXED_FORMS = re.compile(
    # An AWS key's id, a JSON Web Token, a Telegram bot's token
    rf"{_START}(?:A[KS]IA[A-Z0-9]{{16}}\b|eyJ[\w-]{{6,4000}}+(?:\.[\w-]*+){{2,4}}|\d{{8,10}}:AA[\w-]{{30,}}+"
    # A prefix and hex digits, Django's generated key, Azure's client secret, a password's hash
    r"|(?:SK|(?<!_)(?!req|run|job|tmp)[A-Za-z]{2,10}_|HRKU-)[0-9a-f-]{32,}+(?![\w./])"
    r"|django-insecure-[^\s'\"]++|[\w~.]{3}\dQ~[\w~.-]{31,34}"
    r"|(?:\$(?:2[aby]|[156y]|apr1|argon2\w+|scrypt)|pbkdf2_sha\d+|SCRAM-SHA-256)\$[\w./+=$,:]{16,}+)"
)
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(.{0,20000}?)"
    r"(?=-----(?:END|BEGIN) |\n\s*+\n\s*+\n|\Z)",
    re.DOTALL,
)
# Each full line of a key, and its short last one.
_KEY_MATERIAL = re.compile(
    r"(?:(?<!\\)|(?<=\\n))(?:[A-Za-z0-9+/]{16,}+=*+|(?<![^\sn])[A-Za-z0-9+/]++=*+(?=(?:\\n|\s)*+\Z))"
)
# Base64 in either alphabet, with the dots that join a token's parts.
_CANDIDATE = re.compile(
    r"\\[nrt]|%[0-9A-F]{2}|(?P<run>(?:[\w+/~-]|\.(?=[\w-]{6})){12,}+={0,2})", re.A
)
_PIECE = re.compile(r"[A-Za-z0-9]+")
_STEP = re.compile(r"[^/]+")
_HEX = re.compile(r"(?i)(?:0x)?[0-9a-f]+")
_HEX_KEY = re.compile(
    r"(?i)(?<![a-z0-9])(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{20,})"
)
# Mangled C++ and Rust symbols, and checksums: _ZN3c105Error, sha512-Zq7x
_SYMBOL_OR_DIGEST = re.compile(r"_+[ZR][A-Z\d]|sha\d+-")
# What introduces a public identifier: "commit 3f2a", "sha256:3f2a", "request_id": "3f2a", "h1:Zq7x"
_IDENTIFIER_BEFORE = re.compile(
    r"(?i)(?:sha\d*|md5|h1|commit|revision|digest|checksum|integrity|fingerprint|uu?id|etag"
    r"|(?:request|req|trace|span|correlation|container|tenant|job|run|task|user|client)[ _-]?id"
    r"|request|container|cache)\W{1,5}\Z|@\Z"
)
_OF_SIGNING_IN = re.compile(r"(?i)\b(?:40[13]|unauthori[sz]ed|forbidden|authenticat|log ?in\b)")
_SHORTEST_ALONE, _SHORTEST_NEAR_A_NAME = 20, 12


def formatted_secrets(text: str) -> Iterator[Span]:
    for found in _PREFIXED.finditer(text):
        # hf_hub_download and sk-learn-tutorial only begin like tokens.
        longest = max(_PIECE.findall(found[1]), key=len, default="")
        if looks.looks_secret(found[1]) or (len(longest) >= 20 and not looks.is_word(longest)):
            yield found.span()
    yield from (found.span() for found in _FIXED_FORMS.finditer(text))
    for key in _PRIVATE_KEY.finditer(text):
        yield from (line.span() for line in _KEY_MATERIAL.finditer(text, *key.span(1)))


def random_secrets(text: str) -> Iterator[Span]:
    for found in _CANDIDATE.finditer(text):
        run, (start, end) = found["run"], found.span()
        if not run or _is_plain(run) or _IDENTIFIER_BEFORE.search(text, max(start - 30, 0), start):
            continue
        if sum(map(_is_folder_name, run.split("/"))) >= 2:
            # Of a path or URL, only a step that is random by itself. Hexadecimal ones are hashes.
            steps = _STEP.finditer(text, start, end)
            yield from (step.span() for step in steps if _is_mixed_case_key(step[0]))
        elif _is_key_anywhere(run) or (_may_be_key(run) and _is_near_a_name(text, start, end)):
            yield start, end


def _is_plain(run: str) -> bool:
    """A quick test that passes over most names and paths."""
    has_digit = any(map(str.isdigit, run))
    return (not has_digit and (run.islower() or run.isupper())) or bool(
        _SYMBOL_OR_DIGEST.match(run)
    )


def _is_key_anywhere(run: str) -> bool:
    return _is_key(_PIECE.findall(run), _SHORTEST_ALONE) or _is_encoded_text(run)


def _may_be_key(run: str) -> bool:
    """Commits and containers have such names too."""
    return _is_key(_PIECE.findall(run), _SHORTEST_NEAR_A_NAME) or bool(_HEX_KEY.search(run))


def _is_folder_name(step: str) -> bool:
    return len(step) > 2 and step.islower() and not looks.is_random(step, 8)


def _is_mixed_case_key(step: str) -> bool:
    return not (step.islower() or step.isupper()) and _is_key(_PIECE.findall(step), _SHORTEST_ALONE)


def _is_key(pieces: list[str], shortest: int) -> bool:
    """Names have short pieces between their separators; a random key seldom has a separator."""
    long = "".join(piece for piece in pieces if len(piece) >= 9 and not _HEX.fullmatch(piece))
    if len(long) < shortest and len(pieces) > 1 and max(map(len, pieces)) >= 9:
        whole = "".join(pieces)
        is_mixed = not (whole.islower() or whole.isupper())
        return (
            is_mixed
            and bool(long)
            and looks.is_random(long, 9)
            and looks.is_random(whole, shortest)
        )
    return looks.is_random(long, shortest)


def _is_encoded_text(run: str) -> bool:
    """Kubernetes and HTTP's Basic scheme put short passwords in base64."""
    try:
        decoded = base64.b64decode(run, validate=True)
    except binascii.Error:
        return False
    return decoded.isascii() and decoded.decode().rstrip("\n").isprintable()


def _is_near_a_name(text: str, start: int, end: int) -> bool:
    """On the same line, or after a line that ends with a colon."""
    before = text[max(start - 160, 0) : start]
    before = (before.rstrip() if before.rstrip().endswith(":") else before).rpartition("\n")[2]
    nearby = before + " " + text[end : end + 80].partition("\n")[0]
    names = (label for label in labels_in(nearby) if label.secrecy)
    is_named = any(each.secrecy >= Secrecy.LIKELY or each.name.lower() == "key" for each in names)
    return is_named or bool(_OF_SIGNING_IN.search(nearby))
