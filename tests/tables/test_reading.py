import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from gleanery.tables import read_tables

CELL = st.text('abc 019,;|"\n\t', min_size=1, max_size=8).map(str.strip).filter(bool)


@given(st.lists(st.tuples(CELL, CELL), min_size=1, max_size=6), st.sampled_from(",;\t|"), st.booleans())
def test_what_a_spreadsheet_writes_is_read_back(rows, separator, titled):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["My list"]] * titled + [["term", "note"], *rows])
    (table,) = read_tables("t.csv", text.getvalue().encode("utf-8"), {"term": 1, "note": 2}.get)
    assert (table.header, table.rows) == (["term", "note"], list(map(list, rows)))


def test_a_term_that_is_also_a_column_name_does_not_cost_the_rows_above_it():
    (table,) = read_tables("t.csv", b"oaks\nelms\nyews\nterm\nfirs\n", {"term": 1}.get)
    assert (table.header, len(table.rows)) == ([], 5)
