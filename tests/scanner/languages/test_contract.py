"""What every language promises, whatever it is given."""

import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from errorkb.errors import InputError
from errorkb.patterns import Template
from errorkb.scanner.languages import language_of, scan_text
from errorkb.scanner.languages.common.messages import MAX_VARIANTS
from tests.scanner.languages.support import SAMPLES

every_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)

# A statement that raises, and the operator that joins strings.
RAISES = {
    "a.c": ("void f() {{ fail({}); }}", " "),
    "a.cpp": ("void f() {{ throw std::runtime_error({}); }}", " + "),
    "a.js": ("throw new Error({});", " +\n"),
    "a.ts": ("throw new Error({});", " +\n"),
    "a.go": ("package a\nfunc f() {{ panic({}) }}", " + "),
    "a.rs": ("fn f() {{ a.expect({}); }}", " + "),
    "a.java": ("class A {{ void f() {{ throw new Error({}); }} }}", " + "),
    "a.cs": ("class A {{ void F() {{ throw new Exception({}); }} }}", " + "),
    "a.rb": ("raise(ArgumentError, {})", " + "),
    "a.php": ("<?php throw new Exception({});", " . "),
}
every_language = pytest.mark.parametrize("path", RAISES)


def assert_sound(path, text):
    sites = scan_text(path, text)
    assert [site.line for site in sites] == sorted(site.line for site in sites)
    assert len({(site.line, site.template) for site in sites}) == len(sites)
    for site in sites:
        assert (site.path, site.language) == (path, language_of(path))
        assert 1 <= site.line <= site.end_line <= text.count("\n") + 1
        assert site.template == Template.of(site.template.parts)
        assert site.template.has_words if site.has_message else len(site.template.parts) == 1
        assert all(hole.name and "\n" not in hole.name for hole in site.template.holes)
        assert (site.check is None) == bool(site.no_check_reason)
        assert site.excerpt == ""
        site.template.spell(site.language).encode()
    return sites


def test_the_samples_cover_eleven_languages():
    assert len({language_of(sample.name) for sample in SAMPLES}) == 11


@every_sample
def test_a_sample_is_sound(sample):
    assert assert_sound(sample.name, sample.read_text("utf-8"))


@every_sample
def test_windows_line_ends_give_the_same_sites(sample):
    text = sample.read_text("utf-8")
    assert scan_text(sample.name, text.replace("\n", "\r\n")) == scan_text(sample.name, text)


@every_sample
@settings(max_examples=15)
@given(data=st.data())
def test_damaged_source_never_crashes(sample, data):
    text = sample.read_text("utf-8")
    noise = st.text() | st.text("\"'`\\(){}[]<>%$#@,;.:=!?\n \0")
    for _ in range(3):
        start = data.draw(st.integers(0, len(text)))
        text = text[:start] + data.draw(noise) + text[start + data.draw(st.integers(0, 30)) :]
    assert_sound(sample.name, text)


@every_language
@settings(max_examples=15)
@given(noise=st.text(st.characters(exclude_categories=())))
def test_random_text_never_crashes(path, noise):
    assert_sound(path, f"{noise} error")
    assert_sound(path, RAISES[path][0].format(f'"{noise}"'))


@every_language
def test_text_outside_ascii_is_kept(path):
    (site,) = scan_text(path, RAISES[path][0].format('"größe 无效的参数"'))
    assert site.template.spell() == "größe 无效的参数"


@every_language
def test_deep_nesting_does_not_exhaust_the_stack(path):
    statement, _ = RAISES[path]
    assert_sound(path, statement.format("(\n" * 2000 + '"far too deep"' + ")" * 2000))
    assert_sound(path, statement.format("fail(\n" * 1200 + '"far too deep"' + ")" * 1200))


@every_language
def test_a_long_chain_of_literals_is_one_message(path):
    statement, join = RAISES[path]
    (site,) = scan_text(path, statement.format(join.join(['"no luck "'] * 300)))
    assert site.template.spell() == ("no luck " * 300).strip()


def test_wordings_are_capped_and_keep_the_plainest():
    branches = "".join(f"if (a{n}) text += ' and clause {n}';\n" for n in range(20))
    source = f"function f() {{ let text = 'It went wrong';\n{branches} throw new Error(text); }}"
    wordings = [site.template.spell() for site in scan_text("a.js", source)]
    assert len(wordings) == MAX_VARIANTS
    assert "It went wrong" in wordings


def test_a_message_that_doubles_itself_stays_small():
    source = "function f() { let m = 'again and ';\n" + "m += m;\n" * 30 + "throw new Error(m); }"
    assert max(site.template.literal_length for site in scan_text("a.js", source)) < 10_000


def test_functions_that_build_each_others_messages_end():
    source = """
        function a() { return 'first of two ' + b(); }
        function b() { return 'second of two ' + a(); }
        throw new Error(a());
    """
    (site,) = scan_text("a.js", source)
    assert site.template.spell("javascript") == "first of two second of two ${a()}"


def test_a_file_of_noise_is_refused():
    with pytest.raises(InputError, match="too malformed"):
        scan_text("a.cpp", "throw " + "(" * 20_000)


def test_a_check_macro_that_the_file_defines_is_not_taken_for_glogs():
    use = "void f() { CHECK_EQ(a, b); }"
    own = '#define CHECK_EQ(a, b) TORCH_CHECK(a == b, #a " differs from " #b)\n'
    assert scan_text("a.cpp", use)[-1].template.literals[0] == "Check failed: a == b ("
    assert not scan_text("a.cpp", own + use)[-1].has_message


def test_go_test_helpers_are_skipped():
    body = 'func f() { t.Errorf("no reply came") }'
    assert scan_text("a.go", f"package a\n{body}")
    assert scan_text("a.go", f'package a\nimport "testing"\n{body}') == []


@pytest.mark.parametrize("order", ["{shipped}{tests}", "{tests}{shipped}"])
def test_a_rust_test_module_is_skipped_wherever_it_stands(order):
    shipped = 'fn open() {\n    panic!("the pack is sealed");\n}\n'
    tests = '#[cfg(test)]\nmod tests {\n    fn opens() { panic!("only a test says this"); }\n}\n'
    text = "use std::io;\n" + order.format(shipped=shipped, tests=tests)
    assert [site.template.spell() for site in scan_text("pack.rs", text)] == ["the pack is sealed"]
    assert scan_text("src/tests.rs", text) == []


def test_minified_text_is_skipped():
    statement = "if(a)throw new Error('not for people');"
    assert scan_text("a.js", statement)
    assert scan_text("a.js", statement * 100) == []


@pytest.mark.parametrize(
    ("path", "language"),
    [
        ("pkg/a.py", "python"),
        ("pkg/a.pyx", "python"),
        ("include/A.H", "cpp"),
        ("kernel.cuh", "cuda"),
        ("loops.c.src", "c"),
        ("index.d.ts", None),
        ("app.min.js", None),
        ("notes.src", None),
        ("Makefile", None),
    ],
)
def test_a_file_name_gives_its_language(path, language):
    assert language_of(path) == language


def test_asking_for_a_language_loads_no_parser():
    code = "import sys, errorkb.scanner.languages; sys.exit('tree_sitter' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[3])


def test_a_function_gives_the_first_paragraph_of_its_documentation():
    documented = {
        site.function: site.docstring
        for sample in SAMPLES
        for site in scan_text(sample.name, sample.read_text("utf-8"))
        if site.docstring
    }
    assert documented == {
        "Garden.Bed.plant": "Plants a seed.",
        "Lease.Renew": "Renew extends a lease.",
        "Ledger.post": "Posts an entry.",
        "Oven.Bake": "Bakes a dish.",
        "Pack.open": "Opens a pack.",
        "Queue.add": "Adds a job.",
        "Ring.drain": "Copies the oldest slots out.",
        "Store.read": "Reads one value.",
        "Ticket.book": "Books a seat.",
        "grid_new": "Makes a grid of the given shape.",
    }
