from errorkb.scanner.python.syntax.data_tables import without_data_tables
from errorkb.scanner.python.syntax.parsing import parse

ROWS = "    (0x41, 'f(]', \"it's\"),  # (\n" * 10_000


def test_a_huge_table_is_left_out_and_the_code_after_it_keeps_its_line():
    text = f"'''Don't ['''\nTABLE = {{'a': [\n{ROWS}]}}\nraise ValueError('no')\n"
    _, table, error = parse("a.py", text).tree.body
    assert (table.value.id, error.lineno) == ("_table", text.count("\n"))


def test_a_table_with_a_call_in_it_stays():
    text = f"TABLE = [\n{ROWS}ValueError('no')]\n"
    assert without_data_tables(text) == text
