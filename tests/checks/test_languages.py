"""Checks of JavaScript, Java, Go and Rust: their conditions, verdicts, suggestions and words."""

import pytest

from errorkb.checks import Judgement
from tests.checks.deriving import derived, judged, scanned, site_in

FRAMES = {
    "js": "export function open(size, name, options) { @ }",
    "ts": "export function open(size: number, name: string) { @ }",
    "java": "public class Pool { public void open(int size, String name, List<T> items) { @ } }",
    "go": "package pool\nfunc Open(size int, name string, c *Config) error {\n@\n}",
    "rs": "pub fn open(size: usize, name: &str) -> Result<()> { @ }",
}


def site_of(suffix, body):
    return site_in(scanned({f"pool.{suffix}": FRAMES[suffix].replace("@", body)}), "refused")


def check_of(suffix, body):
    return derived(FRAMES[suffix].replace("@", body), path=f"pool.{suffix}")


@pytest.mark.parametrize(
    ("suffix", "body", "condition"),
    [
        ("js", 'name || fail("it is refused");', "!name"),
        ("js", 'assert.ok(size != null, "it is refused");', "size == null"),
        (
            "js",
            'if (typeof name !== "string") throw Error("it is refused");',
            'typeof name !== "string"',
        ),
        ("ts", 'const n = size! * 2; if (n > 8) throw Error("it is refused");', "size * 2 > 8"),
        ("java", 'checkArgument(size > 0, "it is refused");', "!(size > 0)"),
        ("java", 'Objects.requireNonNull(name, "it is refused");', "name == null"),
        (
            "java",
            'Assert.hasText(name, "it is refused");',
            "name == null || name.trim().length() == 0",
        ),
        (
            "java",
            'Validate.inclusiveBetween(1, 8, size, "it is refused");',
            "!(1 <= size && size <= 8)",
        ),
        ("java", 'assert items.size() < size : "it is refused";', "!(items.size() < size)"),
        ("java", 'if (mode != Mode.FAST) throw new Error("it is refused");', "mode != Mode.FAST"),
        ("go", 'if _, ok := seen[name]; !ok { panic("it is refused") }', "!(seen has name)"),
        (
            "go",
            'if size := 1; size > 0 { return nil }\nif size > 8 { panic("it is refused") }',
            "size > 8",
        ),
        ("rs", 'assert_eq!(size % 8, 0, "it is refused");', "size % 8 != 0"),
        ("rs", 'ensure!(!name.is_empty(), "it is refused");', "name.len() == 0"),
        ("rs", 'let Some(n) = self.limit else { bail!("it is refused") };', "self.limit == None"),
    ],
)
def test_a_guard_is_shown_in_its_own_notation(suffix, body, condition):
    assert check_of(suffix, body).condition == condition


@pytest.mark.parametrize(
    ("suffix", "body", "failure"),
    [
        (
            "go",
            'f, err := os.Open(name)\nif err != nil { return fmt.Errorf("refused: %w", err) }',
            "`os.Open(name)` fails",
        ),
        (
            "rs",
            'if size > 8 { find(name).ok_or("it is refused")?; }',
            "`find(name)` gives no value",
        ),
        ("rs", 'read(name).map_err(|e| anyhow!("it is refused"))?;', "`read(name)` fails"),
        (
            "rs",
            'match read(name) { Ok(n) => n, Err(e) => panic!("it is refused") }',
            "`read(name)` fails",
        ),
        (
            "java",
            'try { n = parse(name); } catch (IOException e) { throw new Error("it is refused"); }',
            "`parse(name)` throws `IOException`",
        ),
        (
            "js",
            'try { a(); b(); } catch { throw Error("it is refused"); }',
            "the try block at line 1 throws",
        ),
    ],
)
def test_a_site_that_reports_a_failure_names_it(suffix, body, failure):
    assert site_of(suffix, body).no_check_reason == f"it reports that {failure}"


def test_a_helper_that_decides_for_itself_does_not_get_the_guard_around_it():
    site = site_of("java", 'if (size > 8) requireOpen(name, "it is refused");')
    assert site.check is None


@pytest.mark.parametrize(
    ("suffix", "body", "logged", "suggestion"),
    [
        (
            "js",
            "if (size > 8) throw Error(`${size} is refused`);",
            "9",
            "`size` of `open` to at most 8",
        ),
        (
            "js",
            "if (options.size > 8) throw Error(`${options.size} is refused`);",
            "9",
            "`size` of `options`",
        ),
        (
            "js",
            "const n = Number(process.env.N); if (n > 8) throw Error(`${n} is refused`);",
            "9",
            "variable `N`",
        ),
        (
            "java",
            'if (size % 4 != 0) throw new Error(size + " is refused");',
            "9",
            "`size` of `Pool.open` to 8",
        ),
        (
            "go",
            'if c.Size < 1 { return fmt.Errorf("%d is refused", c.Size) }',
            "0",
            "`Size` of `Config` to at least 1",
        ),
        (
            "rs",
            'match name { "fast" | "exact" => {} _ => bail!("{name:?} is refused") }',
            '"fats"',
            "to `fast` or `exact`",
        ),
    ],
)
def test_a_logs_value_confirms_the_check_and_gets_a_suggestion(suffix, body, logged, suggestion):
    verdict = judged(check_of(suffix, body), logged)
    assert verdict.verdict is Judgement.CONFIRMED
    assert suggestion in verdict.remedies.suggestions[0].text


def test_a_private_functions_parameter_is_a_requirement_and_no_suggestion():
    source = 'package p\nfunc open(n int) error { if n > 8 { return fmt.Errorf("%d refused", n) } }'
    remedies = judged(derived(source, path="p.go"), "9").remedies
    assert (remedies.suggestions, remedies.requirements) == (
        (),
        ("The check requires that `n` (9) is at most 8.",),
    )


@pytest.mark.parametrize(("verb", "logged"), [("%v", "[1 2]"), ("%T", "string")])
def test_a_slice_or_a_type_in_the_log_is_not_measured_as_text(verb, logged):
    check = check_of("go", f'if len(rows) > 2 {{ return fmt.Errorf("{verb} is refused", rows) }}')
    assert judged(check, logged) is None


def test_undefined_in_a_log_is_javascripts_undefined():
    check = check_of("js", "if (!(size >= 0)) throw Error(`${size} is refused`);")
    assert judged(check, "undefined").verdict is Judgement.CONFIRMED
    assert check.run({"size": None}).fires is False
