"""What code off the followed way may change. Read from the text, since parsing it all is slow."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

# "    def check(self):" and "class Registry:"
_DEFINITION = re.compile(r"\n( *)(?:async )?(def|class) (\w+)")
# "config.cache.size = 4"; only the end is matched, which is quick to find.
_ASSIGNMENT = re.compile(r"\.(\w+) (?:[-+*|]|//)?= ")
_CALL = re.compile(r"(\w+)\(")
# The ends of "PARSERS[name] = …" and "CHOICES.append(…)".
_ADDITION = re.compile(r"\] = |\.(?:append|add|extend|update|setdefault|insert)\(")
_WORD = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class _Function:
    name: str
    # The class that it is in, if any.
    owner: str
    text: str


def _functions(text: str) -> Iterator[_Function]:
    """Each function with those inside it. Module-level code counts as a function with no name."""
    name = owner = ""
    start, depth = 0, -1
    for match in _DEFINITION.finditer(text):
        if name and len(match[1]) > depth:
            continue
        yield _Function(name, owner, text[start : match.start()])
        start, depth = match.start(), len(match[1])
        name = match[3] if match[2] == "def" else ""
        owner = match[3] if match[2] == "class" else owner if depth else ""
    yield _Function(name, owner, text[start:])


def settings_written(texts: Mapping[str, str], settings: Collection[str]) -> dict[str, list[str]]:
    """By function name: the settings that it, or what it calls in its file, assigns on others."""
    found: defaultdict[str, set[str]] = defaultdict(set)
    for text in texts.values():
        if not _written(text, settings):
            continue
        functions = list(_functions(text))
        own: defaultdict[str, set[str]] = defaultdict(set)
        for each in functions:
            own[each.name] |= _written(each.text, settings)
        for each in functions * 2:
            own[each.name].update(*(own.get(callee, ()) for callee in _CALL.findall(each.text)))
        for name, written in own.items():
            found[name] |= written
    return {name: sorted(each) for name, each in sorted(found.items()) if name and each}


def _written(text: str, settings: Collection[str]) -> set[str]:
    return {
        match[1]
        for match in _ASSIGNMENT.finditer(text)
        if match[1] in settings and not text.endswith(" self", 0, match.start())
    }


def registries(
    texts: Mapping[str, str], containers: Collection[tuple[str, str]]
) -> dict[str, list[str]]:
    """Those of the containers that some other module may add to, by path."""
    names = {name for _, name in containers}
    adding: defaultdict[str, set[str]] = defaultdict(set)
    for path, text in texts.items():
        for name in _added_to(text) & names:
            adding[name].add(path)
    found = defaultdict(list)
    for path, name in sorted(containers):
        if any(_adds_from_outside(texts, path, name, other) for other in adding[name]):
            found[path].append(name)
    return dict(found)


def _added_to(text: str) -> set[str]:
    lines = (text[text.rfind("\n", 0, m.start()) : m.start()] for m in _ADDITION.finditer(text))
    return {name for line in lines for name in _WORD.findall(line.partition("[")[0])[-1:]}


def _adds_from_outside(texts: Mapping[str, str], path: str, name: str, other: str) -> bool:
    if other != path:
        # A namesake of its own is no concern.
        return not re.search(rf"\n *{name}(?: = |: )", texts[other])
    own = {path, path.rpartition("/")[0] + "/__init__.py"}
    functions = list(_functions(texts[path]))
    adders = [each for each in functions if each.name and name in _added_to(each.text)]
    # `register` often leaves the work to `_register`.
    private = [each.name for each in adders if each.name.startswith("_")]
    adders += [e for e in functions if e.name and any(f"{name}(" in e.text for name in private)]
    return any(
        each.name.startswith("__") or _is_used_elsewhere(texts, each, own) for each in adders
    )


def _is_used_elsewhere(texts: Mapping[str, str], function: _Function, own: set[str]) -> bool:
    """As a statement or a decorator. A call whose result is used only looks something up."""
    spelt = f"{function.owner}.{function.name}".lstrip(".")
    use = re.compile(rf"^ *(?:@(?:\w+\.)*{spelt}\b|(?:\w+\.)*{spelt}\()", re.MULTILINE)
    return any(
        spelt in text and use.search(text) for path, text in texts.items() if path not in own
    )
