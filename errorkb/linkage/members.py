"""The class or method that a linkage error names."""

import re
from typing import NamedTuple

_PRIMITIVES = {
    "boolean": "Z",
    "byte": "B",
    "char": "C",
    "short": "S",
    "int": "I",
    "long": "J",
    "float": "F",
    "double": "D",
    "void": "V",
}
_CLASS = r"(?P<owner>[\w$]++(?:[./][\w$]++)+)"
_METHOD = r"(?P<method><init>|[\w$]++)"
_READABLE = r"\((?P<parameters>[\w$.\[\], ]*+)\)'"
_DESCRIPTOR = r"(?P<descriptor>\([\w$/;\[]*+\)[\w$/;\[]++)"
_RESULT = r"'(?P<result>[\w$.\[\]]++) "
_METHOD_MESSAGES = (
    # 'void com.acme.Gadget.start(int, java.lang.String[])'
    re.compile(rf"{_RESULT}{_CLASS}\.{_METHOD}{_READABLE}"),
    # Before Java 13: com.acme.Gadget.start(I[Ljava/lang/String;)V
    re.compile(rf"{_CLASS}\.{_METHOD}{_DESCRIPTOR}"),
    # com.acme.Gadget: method 'void <init>()' not found
    re.compile(rf"{_CLASS}: method {_RESULT}{_METHOD}{_READABLE}"),
    # com.acme.Gadget: method <init>()V not found
    re.compile(rf"{_CLASS}: method {_METHOD}{_DESCRIPTOR}"),
)
# com/acme/Gadget$Builder, and not "Could not initialize class com.acme.Gadget"
_CLASS_MESSAGE = re.compile(rf"{_CLASS}$")
_LONGEST_MESSAGE = 2000


class MissingMember(NamedTuple):
    # As class files spell it: com/acme/Gadget
    owner: str
    # Both empty for a missing class.
    method: str = ""
    descriptor: str = ""

    @property
    def package(self) -> str:
        return self.owner.rpartition("/")[0].replace("/", ".")

    def __str__(self) -> str:
        name = self.owner.rpartition("/")[2].replace("$", ".")
        if not self.method:
            return f"{self.package}.{name}"
        words = {code: word for word, code in _PRIMITIVES.items()}
        types = re.findall(r"(\[*)(?:L(?:[^;]*/)?([^;]*);|(\w))", self.descriptor.partition(")")[0])
        shown = ", ".join((own or words.get(code, code)) + "[]" * len(n) for n, own, code in types)
        return (
            f"new {name}({shown})" if self.method == "<init>" else f"{name}.{self.method}({shown})"
        )


def missing_member(error_class: str, message: str) -> MissingMember | None:
    """None for any other error."""
    message = message.strip().partition("\n")[0][:_LONGEST_MESSAGE]
    name = error_class.rpartition(".")[2]
    if name in ("NoClassDefFoundError", "ClassNotFoundException"):
        found = _CLASS_MESSAGE.match(message)
        return MissingMember(found["owner"].replace(".", "/")) if found else None
    for pattern in _METHOD_MESSAGES if name == "NoSuchMethodError" else ():
        if found := pattern.match(message):
            descriptor = found.groupdict().get("descriptor") or _descriptor(found)
            return MissingMember(found["owner"].replace(".", "/"), found["method"], descriptor)
    return None


def _descriptor(found: re.Match[str]) -> str:
    parameters = found["parameters"].replace(",", " ").split()
    return f"({''.join(map(_type_code, parameters))}){_type_code(found['result'])}"


def _type_code(name: str) -> str:
    element = name.rstrip("[]")
    return "[" * name.count("[") + _PRIMITIVES.get(element, f"L{element.replace('.', '/')};")
