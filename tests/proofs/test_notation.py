import pytest

from errorkb.proofs.notation import ProofError, failing_version, fixed_version, program_of

TEXT = """\
def total(prices):
-     sum(prices)
+     return sum(prices)
+
-- data/prices.csv --
-1
-- shop/__init__.py --
- $ python main.py
+ $ python main.py --all"""


def test_marked_lines_belong_to_one_version_each():
    failing, fixed = (program_of(v(TEXT), "main.py") for v in (failing_version, fixed_version))
    assert failing.files["main.py"] == "def total(prices):\n    sum(prices)\n"
    assert fixed.files["main.py"] == "def total(prices):\n    return sum(prices)\n\n"
    assert (failing.commands, fixed.commands) == (("python main.py",), ("python main.py --all",))


def test_headers_start_files_and_a_minus_sign_is_no_mark():
    files = program_of(fixed_version(TEXT), "main.py").files
    assert (files["data/prices.csv"], files["shop/__init__.py"]) == ("-1\n", "")


@pytest.mark.parametrize("name", ["/etc/motd", "../up.txt", "a/../../up.txt"])
def test_a_file_outside_the_folder_is_refused(name):
    with pytest.raises(ProofError, match="outside the proof's folder"):
        program_of(f"-- {name} --", "main.py")
