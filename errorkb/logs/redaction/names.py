"""Judges from a name, such as `DB_PASSWORD` or `eos_token`, whether its value is a secret."""

import re
from enum import IntEnum
from functools import lru_cache


class Secrecy(IntEnum):
    NONE = 0
    # Only if the value looks like a secret: `cache_key`, `password_hint`.
    POSSIBLE = 1
    # Unless the value is a word or a number: `token`, which parsers and models have too.
    LIKELY = 2
    # Whatever the value is: `password`, `HF_TOKEN`.
    CERTAIN = 3


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# x-api-key, accessToken, AWSSecretKey, db2
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# Also when run together with another word: PGPASSWORD, requirepass, apikey, authtoken
_CERTAIN = re.compile(
    r"(?:pa?ss?wo?r?d|pass(?:phrase|code)|secret|credential|authorization|mnemonic"
    r"|(?:require|store|key|ssh|db|root|admin|user|smtp|mail|ftp|sql|proxy)pass"
    r"|(?:bind|root|db|admin|user)pwd?|masterauth|sess(?:ion)?id"
    r"|(?:api|access|app|auth|secret|priv|private|license|master|account)key"
    r"|(?:api|access|auth|refresh|session|csrf|xsrf|middleware|id|bot)token)s?$"
)
_CERTAIN_WORDS = _words("pw pwd pass psw psk creds bearer cookie cookies")
_LIKELY_WORDS = _words("auth jwt pat otp totp salt pepper hmac sas sig signature webhook dsn")
_POSSIBLE_WORDS = _words("session sid tokens keys libsecret")
# What makes a key or token a credential: `signing_key`, `refresh_token`.
_GRANTING = _words(
    "api access secret private priv account signing encryption encrypt crypto license licence "
    "master auth oauth client app application subscription admin root service shared session "
    "refresh bearer security deploy registry vault hf hub github gh gitlab npm slack bot csrf xsrf "
    "jwt personal sas unseal recovery consumer write ingest fernet hmac aes ssh webhook preshared"
)
# What makes one something else: `eos_token`, `sort_key`, `forward_pass`.
_HARMLESS = _words(
    "bos eos eot pad padding unk sep cls mask stop next first last max min num per start end "
    "special image video audio vision cached draft prompt think tool new output completion "
    "forward backward compiler fusion render multi single second "
    "cache foreign sort partition public pub routing idempotency hash row object metric"
)
# A last word that makes the name a fact about a secret: `PASSWORD_FILE`, `token_count`.
_ABOUT = _words(
    "file files path dir name names len length size count type ttl timeout expiry expires "
    "expiration at lifetime age seconds minutes hours days enabled disabled required env var "
    "field mode method policy limit budget usage prefix error exception warning provider backend "
    "backends algorithm alg url uri endpoint host port domain user username model ids index idx "
    "version region ref arn source helper sock validators hashers stdin format scope "
    "py go rs js ts rb java cc cpp c h php json yaml yml txt pem"
)
# What may follow a secret's name and still mean the secret: `SECRET_KEY_BASE`, `password_hash`.
_ITSELF = _words("base value val data str string plain hash digest raw b confirm confirmation")


@lru_cache(maxsize=4096)
def secrecy(name: str) -> Secrecy:
    words = words_of(name.replace("SecureString", "Secret"))
    while len(words) > 1 and words[-1] in _ITSELF:
        words.pop()
    if not words or words[-1] in _ABOUT:
        return Secrecy.NONE
    if words[-1] == "pin" and name != "pin":
        return Secrecy.CERTAIN if name.isupper() else Secrecy.POSSIBLE
    is_variable = name.isupper() and len(words) > 1
    pairs = zip(["", *words], words, strict=False)
    *earlier, last = (_secrecy_of(word, before, is_variable) for before, word in pairs)
    # In `HF_TOKEN_READ` the last word only says which token; in `token_count` it changes the sense.
    highest = Secrecy.CERTAIN if is_variable and words[-1] != "id" else Secrecy.POSSIBLE
    return max(last, min(max(earlier, default=Secrecy.NONE), highest))


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def _secrecy_of(word: str, before: str, is_variable: bool) -> Secrecy:
    if word in ("key", "keys", "token", "tokens") and before in _GRANTING:
        return Secrecy.CERTAIN
    if word in ("key", "token", "tokens", "pass") and before in _HARMLESS:
        return Secrecy.NONE
    if word == "pass" and not before:
        # Test runners print "PASS: test_name".
        return Secrecy.LIKELY
    if word in _POSSIBLE_WORDS:
        return Secrecy.POSSIBLE
    if _CERTAIN.search(word) or word in _CERTAIN_WORDS:
        return Secrecy.CERTAIN
    if word.endswith("token") or word in _LIKELY_WORDS or (before, word) == ("session", "id"):
        return Secrecy.CERTAIN if is_variable and word in ("token", "pat") else Secrecy.LIKELY
    if word == "key":
        return Secrecy.CERTAIN if is_variable else Secrecy.POSSIBLE
    return Secrecy.NONE
