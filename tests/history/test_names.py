"""What a release is taken to define is compared with what importing it really gives."""

import subprocess
import sys
import textwrap

import pytest

from errorkb.history.names.locator import Locator
from errorkb.history.names.resolver import NameResolver
from errorkb.history.needs.kinds import KeywordNeed, MemberNeed, NameNeed
from errorkb.history.releases.files import ReleaseFiles
from errorkb.history.traces.python_version import PythonVersion

PACKAGE = {
    "kit/__init__.py": """
        import sys
        from typing import TYPE_CHECKING
        from .listed import *
        from .unlisted import *
        from .shapes import Circle as Round
        try:
            from .shapes import Shape
        except ImportError:
            pass
        if sys.version_info < (3, 0):
            ancient = 1
        if TYPE_CHECKING:
            from .shapes import Square
        temporary = 1
        del temporary
        rows = ["deprecated"]
        _served = {name: 1 for name in rows}
        rows = ["removed"]
        _refused = {name: "gone" for name in rows}

        def __getattr__(name):
            if name in _refused:
                raise AttributeError(f"{name} is gone; use 'suggested'")
            if name in _served or name == "Square":
                return 1
            raise AttributeError(name)
    """,
    "kit/listed.py": "__all__ = ['shown']\nshown = hidden = 1",
    "kit/unlisted.py": "public = _private = 1",
    "kit/shapes.py": """
        import dataclasses, functools

        def renamed(old, new):
            def decorate(function):
                @functools.wraps(function)
                def call(*args, **kwargs):
                    kwargs.pop(old, None)
                    return function(*args, **kwargs)
                return call
            return decorate

        class Shape:
            sides = 0
            def __init__(self, colour=None, *, width=1):
                self.colour = colour
            @renamed("size", "scale")
            def draw(self, scale=1): ...

        class Circle(Shape):
            def __init__(self, radius=1, **kwargs):
                kwargs.pop("diameter", None)
                super().__init__(**kwargs)
        Circle.is_round = True

        def create():
            class Made:
                corners = 3
            return Made
        Triangle = create()

        @dataclasses.dataclass
        class Square:
            side: int = 1
    """,
}
NAMES = "shown hidden public _private Round Circle Shape ancient Square temporary deprecated"
NEEDS = {
    "kit.shapes.Triangle.corners": MemberNeed(Locator("Triangle", []), "corners", True),
    "kit.shapes.Circle.colour": MemberNeed(Locator("Circle", []), "colour", True),
    **{f"kit.{n}": NameNeed("kit", n) for n in [*NAMES.split(), "removed", "suggested", "shapes"]},
    **{
        f"kit.shapes.Circle().{member}": MemberNeed(Locator("Circle", []), member)
        for member in ("sides", "colour", "draw", "is_round", "radius", "side")
    },
    **{
        f"kit.shapes.{owner}{f'().{method}' * bool(method)}({keyword}=1)": KeywordNeed(
            Locator(owner, []), method, keyword
        )
        for owner, method, keywords in (
            ("Circle", "", "radius width colour diameter height"),
            ("Circle", "draw", "scale size width"),
            ("Square", "", "side radius"),
        )
        for keyword in keywords.split()
    },
}


class FilesInMemory(ReleaseFiles):
    def __init__(self, texts):
        self.paths = {path: textwrap.dedent(text) for path, text in texts.items()}

    def read(self, path):
        return self.paths[path].encode()

    def prefetch(self, paths):
        pass

    def cost(self, paths):
        return 0


def resolver(files):
    return NameResolver(FilesInMemory(files), PythonVersion(*sys.version_info[:2]))


@pytest.fixture(scope="module")
def working(tmp_path_factory):
    """The expressions that raise nothing when they are run."""
    root = tmp_path_factory.mktemp("kit")
    (root / "kit").mkdir()
    for path, text in PACKAGE.items():
        (root / path).write_text(textwrap.dedent(text))
    tries = "".join(f"try: {e}; print({e!r})\nexcept Exception: pass\n" for e in NEEDS)
    command = [sys.executable, "-Sc", f"import kit\n{tries}"]
    return subprocess.check_output(command, cwd=root, text=True).split()


@pytest.mark.parametrize("expression", NEEDS)
def test_reading_agrees_with_running(expression, working):
    assert NEEDS[expression].is_met(resolver(PACKAGE)) == (expression in working)


def test_a_compiled_module_is_read_from_its_stub_whose_imports_are_private():
    files = {"fast.abi3.so": "", "fast.pyi": "from typing import Any\ndef run(x: Any): ..."}
    assert [bool(resolver(files).name_in("fast", name)) for name in ("run", "Any")] == [True, False]


def test_a_compiled_module_without_a_stub_is_searched_for_the_name():
    files = {"fast.cpython-311-x86_64-linux-gnu.so": "\x7fELF\0run\0walked\0"}
    assert [bool(resolver(files).name_in("fast", name)) for name in ("run", "walk")] == [
        True,
        False,
    ]


def test_imports_that_go_in_a_circle_end():
    files = {"a.py": "from b import *\nfrom b import X", "b.py": "from a import *\nfrom a import X"}
    assert not resolver(files).name_in("a", "absent")
    assert not MemberNeed(Locator("X", ["a"]), "y").is_met(resolver(files))
