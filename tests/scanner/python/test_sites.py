import pytest

from errorkb.scanner import scan
from errorkb.scanner.python import conditions
from errorkb.scanner.python.messages import variants
from errorkb.scanner.python.syntax.newer_syntax import restore_f_strings, rewritten
from errorkb.scanner.python.syntax.parsing import parse_fragment
from errorkb.scanner.python.syntax.spelling import spell
from tests.scanner.support import messages, write_files


@pytest.fixture
def scanned(tmp_path):
    return lambda source, **others: scan(
        write_files(tmp_path, {"app.py": source} | {f"{k}.py": v for k, v in others.items()})
    )


def test_a_site_spans_its_statement_and_knows_its_function(scanned):
    (site,) = scanned('''
        class Oven:
            def heat(self, degrees):
                """Warms the
                oven.

                Slowly."""
                raise ValueError(
                    "too hot"
                )
    ''').sites
    assert (site.line, site.end_line) == (8, 10)
    assert (site.function, site.docstring) == ("Oven.heat", "Warms the oven.")


def test_a_check_sees_constants_from_other_modules(scanned):
    source = """
        from limits import MOST
        def heat(degrees):
            if degrees > MOST:
                raise ValueError(f"{degrees} is too hot")
    """
    (site,) = scanned(source, limits="MOST = 1300").sites
    assert [each["name"] for each in site.check["inputs"]] == ["degrees"]


def test_a_helper_has_a_check_only_where_its_condition_is_in_sight(scanned):
    result = scanned("""
        def stop(message):
            raise ValueError(message)
        def check(condition, message):
            if not condition:
                raise ValueError(message)
        def stop_if_cold(message):
            if is_cold():
                raise ValueError(message)
        def heat(degrees):
            if degrees < 0:
                stop("below zero")
            check(degrees < 9, "over nine")
            if degrees == 5:
                stop_if_cold("too cold")
    """)
    sites = {site.template.spell(): site for site in result.sites}
    assert sites["below zero"].check
    assert sites["over nine"].check
    assert (sites["too cold"].check, sites["too cold"].no_check_reason) == (
        None,
        conditions.INDIRECT,
    )


def test_a_message_that_is_set_in_branches_gets_the_check_of_its_own_branch(scanned):
    result = scanned("""
        def heat(degrees, door):
            problem = ""
            if degrees > 1300:
                problem = f"{degrees} is too hot"
            if door == "open":
                problem = "the door is open"
            if problem:
                raise ValueError(problem)
    """)
    inputs = {
        site.template.spell(): (site.line, [each["name"] for each in site.check["inputs"]])
        for site in result.sites
    }
    assert inputs == {"{degrees} is too hot": (9, ["degrees"]), "the door is open": (9, ["door"])}


def test_the_valid_statements_of_a_broken_file_are_scanned_and_the_fault_is_reported(scanned):
    result = scanned("""
        def heat(degrees):
            print "Python 2"
            if degrees <> 1:
                raise ValueError("too hot")
    """)
    assert [(site.line, site.check) for site in result.sites] == [(5, None)]
    assert result.skipped[0].reason.startswith("line 3: ")


def test_definitions_that_refer_to_each_other_end(scanned):
    source = """
        from other import *
        from other import MSG
        class A(B): pass
        class B(A): pass
        def error(): return error()
        raise A(MSG)
        raise error()
        raise KeyError(UNKNOWN)
    """
    result = scanned(source, other="from app import *\nfrom app import MSG")
    assert messages(result) == ["raise A(MSG)", "raise error()", "raise KeyError(UNKNOWN)"]


def test_a_message_that_doubles_at_each_step_is_cut(scanned):
    steps = "".join(f"m{n + 1} = m{n} + m{n}\n" for n in range(25))
    (site,) = scanned(f'm0 = "too hot "\n{steps}raise ValueError(m25)').sites
    assert 0 < site.template.literal_length <= variants.MAX_LENGTH


def test_many_optional_pieces_give_a_bounded_number_of_sites(scanned):
    pieces = "".join(f"if a{n}: m += ' Piece {n} of it.'\n" for n in range(20))
    found = messages(scanned(f'm = "Too hot."\n{pieces}raise ValueError(m)'))
    assert 1 <= len(found) <= variants.MAX_VARIANTS
    assert all(message.startswith("Too hot.") for message in found)


@pytest.mark.parametrize(
    "source",
    [
        'f"a {b!r:>4} c"',
        "f'{x=} {y = :d}' 'and {plain}'",
        'rf"\\d {n}" f"\\t{{{m}}}"',
        "f'''one\n{a[\"b\"]}'''",
        "f\"{', '.join(f'{k}={v}' for k, v in pairs)}\"",
    ],
)
def test_an_f_string_is_spelt_the_same_after_the_rewrite_for_older_pythons(source):
    restored = restore_f_strings(parse_fragment(rewritten(f"x = {source}")))
    assert spell(restored) == spell(parse_fragment(f"x = {source}"))
