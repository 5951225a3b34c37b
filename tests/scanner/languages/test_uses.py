"""Messages that are defined in one place and given in another."""

import pytest

from errorkb.checks import Judgement, load_check
from tests.checks.deriving import judged, scanned

SENTINEL = 'package pool\nvar ErrFull = errors.New("the pool is full")\n'


def go_use(test, name="Put"):
    return f"func {name}(n int) error {{\n if {test} {{\n return ErrFull\n }}\n return nil\n}}\n"


def places(files, words):
    """The condition, or else the reason, at each place that has the message."""
    sites = (each for each in scanned(files).sites if words in each.template.spell())
    return {
        (site.path, site.line): site.no_check_reason or load_check("", site.check).condition
        for site in sites
    }


def test_a_sentinel_with_one_use_gets_a_site_there():
    files = {"errors.go": SENTINEL, "put.go": "package pool\n" + go_use("n > 8")}
    assert places(files, "is full") == {("errors.go", 2): "n > 8", ("put.go", 4): "n > 8"}


def test_in_the_same_file_the_use_replaces_the_definition():
    assert places({"pool.go": SENTINEL + go_use("n > 8")}, "is full") == {("pool.go", 5): "n > 8"}


def test_several_uses_share_one_check_since_the_log_cannot_choose():
    source = SENTINEL + go_use("n > 8") + go_use("n < 0", "Take")
    assert places({"pool.go": source}, "is full") == {("pool.go", 2): "n > 8 || n < 0"}


def test_many_uses_are_listed():
    source = SENTINEL + "".join(go_use(f"n == {n}", f"F{n}") for n in range(6))
    (reason,) = places({"pool.go": source}, "is full").values()
    assert reason.endswith("`pool.go:17`, `pool.go:23` and elsewhere")


@pytest.mark.parametrize(
    "test", ["errors.Is(err, ErrFull)", "err == ErrFull", "errors.Is(other.ErrFull, err)"]
)
def test_comparing_with_a_sentinel_is_no_use_of_it(test):
    source = f"{SENTINEL}func F(err error) {{\n if {test} {{\n retry()\n }}\n}}\n"
    assert list(places({"pool.go": source}, "is full")) == [("pool.go", 2)]


GO_TYPE = """
    package pool
    type sizeError struct{ size int }
    func (e sizeError) Error() string { return fmt.Sprintf("size %d is too large", e.size) }
"""
THISERROR = """
    pub enum PoolError {
        #[error("size {size} is too large")]
        TooLarge { size: usize },
    }
"""
DISPLAY = """
    impl fmt::Display for PoolError {
        fn fmt(&self, f: &mut Formatter) -> fmt::Result {
            match self {
                Self::TooLarge(size) => write!(f, "size {} is too large", size),
            }
        }
    }
"""
JAVA_CLASS = """
    class SizeException extends RuntimeException {
        SizeException(int size) { super("size " + size + " is too large"); }
    }
"""
JS_CLASS = "class SizeError extends Error { constructor(s) { super(`size ${s} is too large`) } }"
JAVA_CONSTANT = 'class Errors { static final String TOO_LARGE = "size %s is too large"; }'


@pytest.mark.parametrize(
    ("suffix", "definition", "use"),
    [
        (
            "go",
            GO_TYPE,
            "package pool\nfunc F(n int) error { if n > 8 { return sizeError{size: n} } }",
        ),
        (
            "rs",
            THISERROR,
            "fn f(n: usize) { if n > 8 { return Err(PoolError::TooLarge { size: n }); } }",
        ),
        ("rs", DISPLAY, "fn f(n: usize) { if n > 8 { return Err(PoolError::TooLarge(n)); } }"),
        (
            "java",
            JAVA_CLASS,
            "class A { void f(int n) { if (n > 8) throw new SizeException(n); } }",
        ),
        (
            "java",
            JAVA_CONSTANT,
            "class A { void f(int n) { checkArgument(n <= 8, TOO_LARGE, n); } }",
        ),
        ("js", JS_CLASS, "function f(n) { if (n > 8) throw new SizeError(n); }"),
    ],
)
def test_the_uses_arguments_fill_the_definitions_holes(suffix, definition, use):
    result = scanned({f"errors.{suffix}": definition, f"use.{suffix}": use})
    (site,) = (each for each in result.sites if each.path.startswith("use") and each.has_message)
    check = load_check("", site.check)
    assert site.excerpt.endswith(use.rpartition("\n")[2])
    assert check.run({"n": 9}).message == "size 9 is too large"
    assert judged(check, "9").verdict is Judgement.CONFIRMED
    assert judged(check, "8").verdict is Judgement.CONTRADICTED


def test_a_use_inside_a_macro_keeps_the_message_at_its_definition():
    use = """
        fn f(n: usize) { if n > 8 { return Err(PoolError::TooLarge(n)); } }
        fn g() { tri!(Err(PoolError::TooLarge(0))); }
    """
    assert list(places({"errors.rs": DISPLAY, "use.rs": use}, "too large")) == [("errors.rs", 4)]
