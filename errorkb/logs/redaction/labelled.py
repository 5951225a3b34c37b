"""Finds secrets by the name that labels them: in assignments, JSON, YAML, flags, headers and prose.

The plainer the tie between name and value, the less the value itself has to look like a secret.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from errorkb.logs.redaction import looks, values
from errorkb.logs.redaction.names import Secrecy, secrecy, words_of
from errorkb.logs.redaction.spans import Span
from errorkb.logs.redaction.values import QUOTE

# DB_PASSWORD, --api-key, spring.datasource.password. The escapes \n and %26 begin no name.
_NAME = re.compile(r"\\[nrt]|%[0-9A-F]{2}|(?P<name>-{0,2}[A-Za-z_](?:\w|[.-](?=\w))*+)")
_LONGEST_NAME = 100
# The word before a name that is two words: "API key", "Unexpected token".
_WORD_BEFORE = re.compile(r"[A-Za-z]+ \Z")
_OF_A_PARSER = ("unexpected", "expected", "unknown", "illegal", "unrecognized", "near")
# A test's result, and a package's coordinates: "PASS: test_a", com.acme:spring-auth:jar:1.2
_NO_LABEL = re.compile(r"PASS[: \t](?![ =]*=)|[a-z0-9.-]+:[a-z][\w.-]*+:\d|libsecret")
_CLOSE = rf"(?:{QUOTE})?[\])]?"
# What ties a name to its value:  =  ": "  "] => "  ": str = "  " = 'old' -> "  %3D
_ASSIGNS = re.compile(
    rf"{_CLOSE}(?:: (?:str|string|String|SecretStr)(?= =))?[ \t]*+"
    r"(?P<sign>=>|:=|[=!]==?(?= )|->(?! [\w.-]+/)|=(?!=\d)|:(?!:|//)|%3[DA])[ \t]*+"
)
# <password>a</password>  | password | a |  DB_PASSWORD     a
_COLUMN = re.compile(
    r">(?:<!\[CDATA\[)?(?=[^<>\n]{1,500}[<\]])|[ \t]*[|│][ \t]+|(?:\t| {2})[ \t]*+"
)
# --api-key a  ['--api-key', 'a']  or the next line of a list, as Kubernetes prints arguments
_NEXT_ARGUMENT = re.compile(rf"(?:{QUOTE})?,?(?:\r?\n +(?:- )?| ++)")
# ('x-api-key', 'a')
_NEXT_ITEM = re.compile(rf"(?:{QUOTE})?,\s{{0,40}}|{QUOTE} (?={QUOTE})")
# Words that may stand between them in a sentence: "API key provided: a", "password for bob is a".
_LINKING = re.compile(
    rf"{_CLOSE}(?: (?:is|was|of|to|as|set|now|been|has|provided|given|used|received|supplied|found"
    r"|passed|loaded|generated|changed|reset|value|string|header|invalid|incorrect|rejected|ID|\d"
    r"|\(\w+\)|for(?: user)? \S{1,60}?(?=:| )))"
    r"{0,5}(?:(?P<colon> ?[:=]) *+| ++)"
)
# SecretStr(  Some(  os.environ[  []string{  [  (
_OPENS = re.compile(
    r"(?P<callee>(?:new )?[A-Za-z_][\w.:]{0,60}|\[\]string)?(?P<bracket>[(\[{])"
    rf"(?=\s*+(?:[bru]?{QUOTE}|[)\]}}]|[\w.-]++(?:[,:)\]]|=(?:{QUOTE}|\w))))"
)
# A generated password may begin like a call: k3(a)!x
_ONE_ODD_WORD = re.compile(r"[^\s'\"]{0,100}?[!@#$%^&*+]")
_FETCHES = re.compile(r"(?i)get|env|input|read|load|open|config|setting|\[$")
# self.password  args.token  get_token(
_CODE = re.compile(r"(?:self|cls|this|os|args|config|settings|process|req|request)\.[\w.]+\Z")
# The name and the value as two fields:  name: DB_PASSWORD, value: a  input_value='a'
_VALUE_FIELD = re.compile(r"(?i)(?:\w{0,12}_|parameter)?value|input|got")
# Where the record before ends: a brace, its own value, or the next item of a YAML list.
_RECORD_END = re.compile(r"(?i)\}|\bvalue[\"']?[=:]\S*|\n *- (?=\w)")
_NAME_FIELD = re.compile(r"(?i)\b(?:name|key)\b")
_PASSWORD = re.compile(r"(?i)pass|pw|pin")
# <kiln.Token object at 0x7f3a>, <set to the key 'a' in secret 'b'>
_OBJECT = re.compile(r"<[\w.]+[ :][^\n]{0,200}>")
_SCHEME = re.compile(r"(?i)(?:[a-z][a-z-]{1,20}|AWS4-[\w-]+) (?=\S)")
_HEADER = re.compile(r"(?i)authorization|cookie")
_KNOWN_SCHEME = re.compile(r"(?i)(?:bearer|basic|token|api-?key) (?=\S)")
# After a name that says little, a value this long is left to the rules for random text.
_LONG_RUN = re.compile(r"[^\s&,;\"']{200}")
_FIRST_FIELD = re.compile(r"[^&;,]+(?=[&;,]\w+=)")
_BLOCK_LINE = re.compile(r"[^\n]*\n(?P<indent> ++)(?P<dash>- )?(?=\S)")
_MOST_BLOCK_LINES, _MOST_ITEMS = 50, 12
# Words that only a space parts from their secret.
_DIRECTIVES = ("bearer", "requirepass", "masterauth", "bindpw", "rootpw")
_NAMED_THINGS = ("secret", "secrets", "credential", "credentials", "cookie")
_SHORTEST_KEY = 16


@dataclass(frozen=True)
class Label:
    """A name in a text."""

    text: str
    start: int
    end: int

    @property
    def name(self) -> str:
        return self.text[self.start : self.end]

    @cached_property
    def secrecy(self) -> Secrecy:
        if self.name.lower() not in ("key", "token"):
            return secrecy(self.name)
        found = _WORD_BEFORE.search(self.text, max(self.start - 20, 0), self.start)
        before = found[0].lower() if found else ""
        if before.strip() in _OF_A_PARSER:
            return Secrecy.POSSIBLE
        return secrecy(before + self.name.lower())

    @property
    def is_flag(self) -> bool:
        return self.name.startswith("-")

    @property
    def character_before(self) -> str:
        return self.text[self.start - 1 : self.start]

    @property
    def line_before(self) -> str:
        return self.text[max(self.start - 200, 0) : self.start].rpartition("\n")[2]


def labels_in(text: str, start: int = 0, end: int | None = None) -> Iterator[Label]:
    """The names that may label a secret, and fields such as `value` that may hold one."""
    for found in _NAME.finditer(text, start, len(text) if end is None else end):
        name = found["name"]
        if name and len(name) <= _LONGEST_NAME and (secrecy(name) or _VALUE_FIELD.fullmatch(name)):
            yield Label(text, *found.span())


def labelled_secrets(text: str) -> Iterator[Span]:
    covered = 0
    for label in labels_in(text):
        if label.start >= covered:
            for span in _after_name(label) if label.secrecy else _in_value_field(label):
                covered = (
                    max(covered, span[1]) if "\n" not in text[label.end : span[0]] else covered
                )
                yield span


def _after_name(label: Label) -> Iterator[Span]:
    text, level = label.text, label.secrecy
    if _NO_LABEL.match(text, label.start):
        return
    if tie := _ASSIGNS.match(text, label.end):
        yield from _value(label, tie.end(), level, may_be_prose=tie["sign"] == ":")
    elif label.is_flag and (tie := _NEXT_ARGUMENT.match(text, label.end)):
        yield from _after_flag(label, tie.end())
    elif tie := _COLUMN.match(text, label.end):
        yield from _value(label, tie.end(), level, may_be_prose=True)
    elif (tie := _NEXT_ITEM.match(text, label.end)) and values.quoted_at(text, tie.end()):
        # ['password', 'email'] lists fields, but ('password', 'a') is a name and its value.
        is_pair = re.search(rf"\(b?{QUOTE}\Z", label.line_before)
        yield from _value(label, tie.end(), level if is_pair else Secrecy.POSSIBLE)
    elif text.startswith("(", label.end):
        yield from _value(label, label.end, Secrecy.POSSIBLE)
    elif tie := _LINKING.match(text, label.end):
        yield from _in_sentence(label, tie)


def _after_flag(label: Label, start: int) -> Iterator[Span]:
    """The flag's value, and any further ones that look like keys: --api-key a b."""
    text, level = label.text, label.secrecy
    while (span := values.value_at(text, start)) and not text.startswith("--", span[0]):
        yield from _value(label, start, level)
        if not (gap := _NEXT_ARGUMENT.match(text, span[1])) or not looks.looks_secret(
            text[slice(*values.value_at(text, gap.end()) or (0, 0))]
        ):
            return
        start = gap.end()


def _in_sentence(label: Label, tie: re.Match[str]) -> Iterator[Span]:
    text, name = label.text, label.name.lower()
    # In "`password` of `unlock`", the second name is code too: it is the first one's owner.
    if tie[0] == "` of " or not (span := values.value_at(text, tie.end())):
        return
    value = text[slice(*span)]
    if label.secrecy == Secrecy.POSSIBLE and len(value) < _SHORTEST_KEY:
        return
    is_last = not values.rest_of_line(text, span[1]).partition(". ")[0].strip(" .,;'\")")
    is_set_off = (
        tie["colon"]
        or name in _DIRECTIVES
        # In `secret "db-login" not found`, the quoted text is only the secret's name.
        or (span[0] > tie.end() and name not in _NAMED_THINGS)
        or (is_last and value.isupper() and "_" not in value)
        or (_PASSWORD.search(name) and re.search(r"\d", value) and not looks.is_quantity(value))
    )
    is_certain = is_set_off and label.secrecy == Secrecy.CERTAIN
    yield from _value(label, tie.end(), Secrecy.CERTAIN if is_certain else Secrecy.POSSIBLE, True)


def _in_value_field(label: Label) -> Iterator[Span]:
    """The name that counts is another one in the same record."""
    text = label.text
    if not (tie := _ASSIGNS.match(text, label.end) or re.compile(" ").match(text, label.end)):
        return
    lines = _RECORD_END.split(text[max(label.start - 300, 0) : label.start])[-1].split("\n")
    is_named_above = any(map(_NAME_FIELD.search, lines))
    before = "\n".join(lines[-3 if is_named_above else -2 :])
    after = _RECORD_END.split(values.rest_of_line(text, label.end), maxsplit=1)[0]
    names = labels_in(f"{before} {after}")
    level = max((each.secrecy for each in names), default=Secrecy.NONE)
    if level >= Secrecy.LIKELY:
        is_plain = tie[0] != " " and label.name.lower().endswith("value")
        yield from _value(label, tie.end(), level if is_plain else Secrecy.POSSIBLE, True)


def _value(label: Label, start: int, level: Secrecy, may_be_prose: bool = False) -> Iterator[Span]:
    text = label.text
    if span := values.quoted_at(text, start):
        if secrets := list(_header(label, *span)):
            yield from secrets
        elif _is_secret(text[slice(*span)], level) and not _KNOWN_SCHEME.match(text, span[0]):
            yield span
            # Terraform prints a change as "old" -> "new".
            if arrow := re.compile(rf"{QUOTE} -> ").match(text, span[1]):
                yield from filter(None, [values.quoted_at(text, arrow.end())])
    elif (opening := _OPENS.match(text, start)) and not _ONE_ODD_WORD.match(text, start):
        yield from _items(label, opening, level)
    elif values.rest_of_line(text, start, 4).strip() in ("", "|", "|-", ">", ">-"):
        yield from _block(label, start, level) if may_be_prose else ()
    else:
        is_header = _HEADER.search(label.name) or _KNOWN_SCHEME.match(text, start)
        secrets = list(_header(label, *values.rest_at(text, start))) if is_header else []
        yield from secrets or _bare(label, start, level, may_be_prose)


def _bare(label: Label, start: int, level: Secrecy, may_be_prose: bool) -> Iterator[Span]:
    text = label.text
    is_doubtful = level == Secrecy.POSSIBLE and _LONG_RUN.match(text, start)
    if is_doubtful or not (span := values.bare_at(text, start, label.character_before)):
        return
    value, rest = text[slice(*span)], values.rest_of_line(text, span[1])
    more_words = f"{rest} ".partition(". ")[0].split()
    is_sentence = looks.is_word(value) and any(
        word.lower().strip(".,:") in looks.COMMON_WORDS for word in more_words[:4]
    )
    is_no_value = is_sentence if may_be_prose else _is_code(label, value)
    is_setting = looks.is_quantity(value) and len(value) < 6 and not _PASSWORD.search(label.name)
    if is_no_value or is_setting or _OBJECT.match(text, start) or not _is_secret(value, level):
        return
    # A passphrase has spaces, and on a line of its own nothing else could follow it.
    if _PASSWORD.search(label.name) and re.fullmatch(r"(?: [\w!?]+)+\s*", rest) and value.isalpha():
        is_alone = not label.line_before.strip(" \t-")
        span = (start, span[1] + len(rest.rstrip())) if is_alone else span
    yield span
    # In password=a&user=b it is unclear where the password ends, so both readings are secret.
    if first := _FIRST_FIELD.match(text, *span):
        yield first.span()


def _is_secret(value: str, level: Secrecy) -> bool:
    if level == Secrecy.POSSIBLE:
        return looks.looks_secret(value)
    if looks.is_harmless(value) or not any(map(str.isalnum, value)):
        return False
    if level == Secrecy.CERTAIN:
        return not (value.isdigit() and len(value) < 3)
    is_plain = looks.is_quantity(value) or (looks.is_word(value) and len(value) < 12)
    return len(value) >= 6 and " " not in value and not is_plain


def _is_code(label: Label, value: str) -> bool:
    """Tracebacks echo source lines, such as `connect(password=db_password)`."""
    if _CODE.match(value) or re.fullmatch(r"[a-z_][\w.]*\([a-z_. ,]*\)?|await|lambda", value):
        return True
    names_itself = value.isidentifier() and not any(map(str.isdigit, value))
    if label.is_flag:
        return names_itself and words_of(value) == words_of(label.name)
    is_argument = label.character_before in ("(", " ") and label.line_before.startswith(" ")
    return names_itself and is_argument and label.name.islower() and bool(secrecy(value))


def _header(label: Label, start: int, end: int) -> Iterator[Span]:
    """What follows the scheme in "Bearer a", or all of a header's cookies."""
    text, name = label.text, label.name.lower()
    schemes = _SCHEME if name.endswith("authorization") else _KNOWN_SCHEME
    if "cookie" in name and re.match(r"[\w.-]+=", text[start:end]):
        yield from _with_fields(text, start, end)
    elif (scheme := schemes.match(text, start, end)) and (
        span := values.bare_at(text, scheme.end())
    ):
        value = text[slice(*span)]
        if re.match(r"\w+=[^=]", text[scheme.end() : end]):
            yield from _with_fields(text, scheme.end(), end)
        elif not looks.is_harmless(value) and (span[1] == end or not looks.is_word(value)):
            yield span


def _with_fields(text: str, start: int, end: int) -> Iterator[Span]:
    """The whole of "a=1; b=2", and each field that might recur by itself."""
    yield start, end
    for field in re.compile(r"=\"?([^\s;,\"]+)").finditer(text, start, end):
        if looks.looks_secret(field[1]):
            yield field.span(1)


def _items(label: Label, opening: re.Match[str], level: Secrecy) -> Iterator[Span]:
    """The secrets in ['a', 'b'] or SecretStr('a'), but not the name in getenv('DB_PASSWORD')."""
    text, callee = label.text, opening["callee"] or ""
    is_mapping = opening["bracket"] == "{" and not callee
    if is_mapping or (callee and _FETCHES.search(callee + opening["bracket"])):
        level = Secrecy.POSSIBLE
    for span, is_quoted in islice(values.items_at(text, opening.end()), _MOST_ITEMS):
        is_named = text[span[0] - 2 : span[0] - 1] == "=" or "=" in text[slice(*span)].rstrip("=")
        needed = level if not is_named and (is_quoted or opening[0] == "[") else Secrecy.POSSIBLE
        if _is_secret(text[slice(*span)], needed):
            yield span


def _block(label: Label, start: int, level: Secrecy) -> Iterator[Span]:
    """YAML's indented lines under a name: a list, or a block of text after | or >."""
    text = label.text
    is_text = text.startswith(("|", ">"), start)
    for _ in range(_MOST_BLOCK_LINES):
        line = _BLOCK_LINE.match(text, start, start + 5000)
        if not line or len(line["indent"]) + bool(line["dash"]) <= len(label.line_before):
            return
        start = line.end()
        span = values.quoted_at(text, start) or values.rest_at(text, start)
        needed = level if is_text or line["dash"] else Secrecy.POSSIBLE
        if ": " not in text[slice(*span)] and _is_secret(text[slice(*span)], needed):
            yield span
