"""Each traceback is real: the test's own wheels are installed and run."""

import pytest

from tests.history.loopback import publish_a_mismatch, recently


def engine(text):
    return {"engine/__init__.py": text}


def webkit(text):
    return {"webkit/__init__.py": text}


def test_a_library_is_upgraded_past_its_need_before_its_dependency_is_pinned(index, explain):
    found = explain(publish_a_mismatch(index))
    assert [fix.requirements for fix in found.fixes] == [("webkit>=2.2",), ("engine<3.0",)]
    assert found.fixes[0].command == "pip install 'webkit>=2.2'"
    assert found.history.summary == (
        "engine dropped `engine.urls.quote` in 3.0. "
        "Your webkit (2.0 to 2.0.1) imports it; webkit 2.2 no longer does."
    )
    source = found.history.source
    assert source.code.split("\n")[source.line - source.start] == "from engine.urls import quote"


def test_timelines_mark_what_works_and_where_the_user_is(index, explain):
    provider, dependent = explain(publish_a_mismatch(index)).history.timelines
    assert [(s.first, s.last, s.works) for s in provider.spans] == [
        ("1.0", "2.3", True),
        ("3.0", "3.2", False),
    ]
    assert [(s.first, s.last, s.works, s.is_yours) for s in dependent.spans] == [
        ("2.0", "2.0.1", False, True),
        ("2.1", "2.1", False, False),
        ("2.2", "3.0", True, False),
    ]


@pytest.mark.parametrize("listing", ["webkit==2.0.1\nengine==3.1", "Webkit   2.0.1\nengine   3.1"])
def test_versions_listed_in_the_log_are_used(index, explain, listing):
    summary = explain(f"{listing}\n{publish_a_mismatch(index)}").history.summary
    assert "yours is 3.1. Your webkit (2.0.1)" in summary


def test_a_version_in_prose_is_not_the_installed_one(index, explain):
    log = f"This will be removed in engine 2.1 soon\n{publish_a_mismatch(index)}"
    assert "yours is" not in explain(log).history.summary


def test_the_users_own_code_gets_the_deprecation_message_and_then_the_pin(index, explain):
    warning = "import warnings\ndef old(): warnings.warn('old() is deprecated; use new() instead')"
    index.history("engine", ("1.0 1.1", engine(warning)), ("2.0 2.1", engine("def new(): ...")))
    edit, pin = explain(index.traceback("from engine import old", "engine 2.1")).fixes
    assert "use new() instead" in edit.text
    assert pin.requirements == ("engine<2.0",)


def test_a_name_that_moved_is_given_its_new_home(index, explain):
    moved = {"engine/__init__.py": "", "engine/parts.py": "class Valve: ..."}
    index.history("engine", ("1.0", engine("class Valve: ...")), ("2.0", moved))
    found = explain(index.traceback("from engine import Valve", "engine 2.0"))
    assert found.fixes[0].text == "Write `from engine.parts import Valve`."


def test_a_name_that_is_not_yet_added_asks_for_an_upgrade(index, proposed):
    index.history("engine", ("1.0 1.1", engine("")), ("1.2 2.0", engine("new = 1")))
    assert proposed(index.traceback("from engine import new", "engine 1.0")) == ["engine>=1.2"]


def test_a_name_that_came_and_went_is_pinned_on_both_sides(index, proposed):
    index.history("engine", ("1 2 3", engine("")), ("4 5", engine("x = 1")), ("6 7 8", engine("")))
    assert proposed(index.traceback("from engine import x", "engine 8")) == ["engine>=4,<6"]


def test_yanked_releases_and_previews_are_never_named(index, proposed):
    index.history("engine", ("1.0", engine("x = 1")), ("2.0rc1", engine("")))
    index.publish("engine", "2.0", engine(""), yanked=True)
    index.publish("engine", "2.1", engine(""))
    assert proposed(index.traceback("from engine import x", "engine 2.1")) == ["engine<2.1"]


def test_an_upgrade_that_needs_a_newer_python_says_so_and_leaves_the_pin(index, explain):
    index.history("engine", ("1.0", engine("x = 1")), ("2.0", engine("")))
    index.publish("webkit", "1.0", webkit("from engine import x"))
    index.publish("webkit", "2.0", webkit(""), requires_python=">=3.99")
    first, second = explain(index.traceback("import webkit", "webkit 1.0", "engine 2.0")).fixes
    assert (first.requirements, second.requirements) == ((), ("engine<2.0",))
    assert "needs Python >=3.99" in first.text


def test_a_library_that_caps_the_one_to_upgrade_is_upgraded_with_it(index, proposed):
    index.history("engine", ("1.0", engine("x = 1")), ("2.0", engine("")))
    index.history("webkit", ("1.0", webkit("from engine import x")), ("2.0", webkit("")))
    index.publish("shop", "1.0", {"shop.py": "import webkit"}, requires=["webkit<2"])
    index.publish("shop", "2.0", {"shop.py": "import os, webkit"}, requires=["webkit"])
    log = index.traceback("import shop", "shop 1.0", "webkit 1.0", "engine 2.0")
    assert proposed(log)[0] == "webkit>=2.0 shop>=2.0"


def test_a_pin_holds_back_a_dependency_that_has_moved_on(index, proposed):
    index.publish("engine", "1.0", engine("x = 1"), day=recently(800))
    index.publish("engine", "2.0", engine(""), day=recently(100))
    old = webkit("from engine import x\nlegacy = 1")
    index.publish("webkit", "1.0", old, requires=["engine"], day=recently(700))
    index.publish("webkit", "2.0", webkit(""), requires=["engine"], day=recently(50))
    log = index.traceback("from webkit import legacy", "webkit 2.0", "engine 2.0")
    assert proposed(log) == ["webkit<2.0 engine<2.0"]


def test_a_pin_also_holds_back_what_its_capped_dependency_needs(index, proposed):
    index.publish("engine", "1.0", engine("x = 1"), day=recently(800))
    index.publish("engine", "2.0", engine(""), day=recently(100))
    forms = {"forms.py": "from engine import x\nField = 1"}
    index.publish("forms", "1.0", forms, requires=["engine"], day=recently(750))
    index.publish("forms", "2.0", {"forms.py": "Field = 1"}, day=recently(90))
    old = webkit("from forms import Field\nlegacy = 1")
    index.publish("webkit", "1.0", old, requires=["forms<2"], day=recently(700))
    index.publish("webkit", "2.0", webkit(""), day=recently(50))
    log = index.traceback("from webkit import legacy", "webkit 2.0")
    assert proposed(log) == ["webkit<2.0 engine<2.0"]


def test_a_keyword_is_blamed_on_the_frame_that_spells_it(index, proposed):
    index.history(
        "engine",
        ("1.0 1.1", engine("class Client:\n    def __init__(self, proxies=None): ...")),
        ("2.0", engine("class Client:\n    def __init__(self): ...")),
    )
    wrapper = """
        import engine
        class Wrapper(engine.Client):
            def __init__(self, **kwargs):
                super().__init__(**kwargs)
        def connect():
            return Wrapper(%s)
    """
    index.history("webkit", ("1.0", webkit(wrapper % "proxies={}")), ("1.1", webkit(wrapper % "")))
    log = index.traceback("import webkit\nwebkit.connect()", "webkit 1.0", "engine 2.0")
    assert proposed(log) == ["webkit>=1.1", "engine<2.0"]


def test_a_keyword_that_a_base_class_refuses_is_looked_for_in_the_class_called(index, proposed):
    base = "class Base:\n    def __init__(self): ...\nclass Pump(Base):\n    "
    index.publish("engine", "1.0", engine(f"{base}def __init__(self, rate=1): ..."))
    index.publish("engine", "2.0", engine(f"{base}pass"))
    log = index.traceback("import engine\nengine.Pump(rate=2)", "engine 2.0")
    assert proposed(log) == ["engine<2.0"]


def test_an_override_that_no_longer_fits_upgrades_the_subclass_or_pins_the_base(index, proposed):
    base = "class Base:\n    def show(self):\n        return self.label(%s)"
    index.history("engine", ("1.0", engine(base % "")), ("2.0", engine(base % "'context'")))
    child = """
        import engine
        class Child(engine.Base):
            def label(self%s): ...
        def main():
            Child().show()
    """
    index.history("webkit", ("1.0", webkit(child % "")), ("1.1", webkit(child % ", context=0")))
    log = index.traceback("import webkit\nwebkit.main()", "webkit 1.0", "engine 2.0")
    assert proposed(log) == ["webkit>=1.1", "engine<2.0"]


def test_an_argument_that_became_required_is_found_but_a_renamed_one_is_not(index, proposed):
    index.history(
        "engine",
        ("1.0", engine("def load(text, loader=None): ...\ndef dump(data): ...")),
        ("2.0", engine("def load(text, loader): ...\ndef dump(value): ...")),
    )
    assert proposed(index.traceback("import engine\nengine.load('')", "engine 2.0")) == [
        "engine<2.0"
    ]
    assert proposed(index.traceback("import engine\nengine.dump()", "engine 2.0")) == []


def test_a_class_that_no_frame_names_is_only_supposed_to_be_a_packages(index, explain):
    index.history(
        "engine",
        ("1.0", engine("class Motor:\n    def start(self): ...")),
        ("2.0", engine("class Motor: ...")),
    )
    found = explain(index.traceback("from engine import *\nm = Motor()\nm.start()", "engine 2.0"))
    assert found.history.summary.startswith("If this is engine's `Motor`")
    assert found.fixes[0].requirements == ("engine<2.0",)


def test_a_library_that_uses_what_python_removed_is_upgraded(index, explain):
    old, new = "import collections\ncollections.Mapping", "import collections.abc"
    index.history("webkit", ("1.0", webkit(old)), ("1.1 1.2", webkit(new)))
    found = explain(index.traceback("import webkit", "webkit 1.0"))
    assert "it lives in `collections.abc`" in found.history.summary
    assert found.fixes[0].requirements == ("webkit>=1.1",)


def test_a_release_with_no_wheel_is_read_from_its_sdist(index, proposed):
    index.publish("engine", "1.0", {"src/engine/__init__.py": "x = 1"}, form="sdist")
    index.publish("engine", "2.0", engine(""))
    assert proposed(index.traceback("from engine import x", "engine 2.0")) == ["engine<2.0"]


def test_a_release_with_no_wheel_for_this_python_may_still_be_the_installed_one(index, proposed):
    old = webkit("import collections\ncollections.Mapping")
    index.publish("webkit", "1.0", old, form="cp36-cp36m-win32")
    index.publish("webkit", "2.0", webkit(""))
    assert proposed(index.traceback("import webkit", "webkit 1.0")) == ["webkit>=2.0"]


def test_a_compiled_library_is_rebuilt_for_a_new_major_release_or_holds_it_back(index, proposed):
    index.publish("engine", "1.9", engine(""), day=recently(800))
    index.publish("engine", "2.0", engine(""), day=recently(300))
    message = "engine.dtype size changed, may indicate binary incompatibility"
    for version, days in (("1.0", 700), ("1.1", 400), ("1.2", 200)):
        files = webkit(f"{version}\n" * (days // 100) + f"raise ValueError({message!r})")
        index.publish("webkit", version, files, day=recently(days))
    assert proposed(index.traceback("import webkit", "webkit 1.0")) == ["webkit>=1.2", "engine<2.0"]
