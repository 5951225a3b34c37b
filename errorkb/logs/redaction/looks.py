"""Judges a value by its look: a word, a placeholder, a fact such as a version, or a secret."""

import re
from itertools import pairwise

# Words that errors and settings put where a value could be: "password: must not be empty".
COMMON_WORDS = frozenset(
    """a an the this that it its you your we no not is are was were be has have had can cannot could
    must should may might will would does do did and or but if to for from in of on at by with as
    please see use using used set unset got expected unexpected unable missing required optional
    invalid valid incorrect wrong bad empty blank expired revoked denied refused rejected failed
    failure error errors exception warning unknown undefined unauthorized forbidden permission
    access authentication authorization too value values field input string str bytes int bool any
    object none null nil true false yes on off ok enabled disabled found provided given present
    hidden masked redacted filtered removed omitted default auto read write inherit include
    same-origin required token tokens header scheme auth bearer basic connection request timeout
    open get post command option argument variable file name type only either all one some when
    while because after before contains needs requires already still ignored skipped""".split()  # noqa: SIM905
)
# ***, [FILTERED], <your key>, <|im_start|>, ${DB_PASSWORD}, {{ token }}, {password}, %s
_PLACEHOLDER = re.compile(
    r"[*xX•#.…_-]*|\[(?:[A-Za-z_ ]*|\*+)\]|\(\w+(?: \w+)*\)|</?\|?[^\W\d][^<>]*>|\$\{.*|\{\{.*"
    r"|\$\(.*|\$[A-Z_]+|\$[a-z_]+|\{[a-z_.]*\}|%s|%\(\w+\)s|%[A-Z_]+%|YOUR_\w+|--[a-z-]+|.*\[redacted\].*"
)
# /run/secrets/db, ~/.ssh/id_rsa, C:\keys\a.pem, https://vault.internal, arn:aws:iam::1:role/a
_PLACE = re.compile(
    r"(?:~|\.{0,2})/[A-Za-z._][a-z_.-]*\d?(?:/[\w.@+\[\]-]*)*|[A-Z]:\\.*|\w+://.*|arn:.*"
)
# 4096, 0.9, v2.1.0+cu128, 80GiB, 10.0.0.1:5432, 2026-03-14T09:26:51Z, 0x7f3a, float16, sha256
_QUANTITY = re.compile(
    r"(?!.*\d{12})[-+]?\d[\d.,:/TZ+-]*(?:[KMGT]i?B?|[mun]?s|[mhdk%]|e-?\d+)?"
    r"|v?\d+(?:\.\d+)+[\w.+-]*"
    r"|0x[\da-fA-F]{1,16}|(?i:b?float|u?int|sha|base|utf|oauth|[her]s|aes|ed|x|pkcs|pbkdf)-?\d+"
)
_SEPARATOR = re.compile(r"[-_./:]+")
# One part of a name such as Qwen2.5-7B-Instruct or model.layers.0.q_proj
_NAME_PART = re.compile(r"(?:[A-Z]?[a-z]+)+\d{0,2}|[A-Z]+\d{0,2}|\d{1,4}[A-Za-z]?|")
# What could be a word in `getConfigSize`, and in `tilesize128x64`.
_CAMEL_WORD = re.compile(r"[A-Z][a-z]{2,}|^[a-z]{3,}")
_ONE_CASE_WORD = re.compile(r"[A-Za-z]{4,}")
_UNSPEAKABLE = re.compile(r"(?i)[^aeiouy]{5}|^[^aeiouy]+$")
_PASSWORD_SYMBOL = re.compile(r"[!@#$%^&*+?~]")
# A user and password, or a licence key: admin:hunter2, ZAQWS-XCDER-VBGTR-FRTG4
_NO_NAME = re.compile(r"[a-z]+[:/][A-Za-z]+\d+|[A-Z\d]{4,6}(?:-[A-Z\d]{4,6}){3,}")
_SHORTEST_SECRET = 6


def is_harmless(value: str) -> bool:
    """Whether it is no secret even after `password=`."""
    is_common = value.lower() in COMMON_WORDS
    return is_common or bool(_PLACEHOLDER.fullmatch(value) or _PLACE.fullmatch(value))


def is_quantity(value: str) -> bool:
    return bool(_QUANTITY.fullmatch(value))


def is_word(value: str) -> bool:
    """Such as "expired" or "Expired"."""
    return value.isalpha() and value[1:].islower() and not _UNSPEAKABLE.search(value)


def looks_secret(value: str) -> bool:
    """Whether it could be a password or key, and could hardly be a word, name or number."""
    if len(value) < _SHORTEST_SECRET or " " in value or is_harmless(value) or is_quantity(value):
        return False
    if _PASSWORD_SYMBOL.search(value):
        return any(character.isalnum() for character in value)
    parts = _SEPARATOR.split(value)
    if is_random(max(parts, key=len), shortest=10):
        return True
    is_name = (
        len(parts) > 1 and all(map(_NAME_PART.fullmatch, parts)) and not _NO_NAME.fullmatch(value)
    )
    return not is_name and any(map(str.isdigit, value)) and not re.search(r"[(\[=]\w", value)


def is_random(text: str, shortest: int) -> bool:
    """Whether letters and digits are mixed as chance mixes them, and as names are not."""
    if len(text) < shortest:
        return False
    is_one_case = text.islower() or text.isupper()
    words = (_ONE_CASE_WORD if is_one_case else _CAMEL_WORD).findall(text)
    in_words = sum(len(word) for word in words if not _UNSPEAKABLE.search(word)) / len(text)
    kinds = [(character.isdigit(), character.isupper()) for character in text]
    changes = sum(before != after for before, after in pairwise(kinds)) / len(text)
    # Chance puts about a fifth of the characters in words, and changes kind at every other one.
    return in_words < 0.55 and changes > (0.1 if is_one_case else 0.25)
