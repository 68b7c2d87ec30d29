"""CSV, TSV, xlsx and JSON records, as people save them."""

from gleanery.tables.reading import EXTENSIONS, HEADER_WITHIN_ROWS, KnownColumn, Sheet, Table, read_sheets, read_tables
from gleanery.tables.records import read_json_records
from gleanery.tables.writing import (
    Cell,
    check_fits_workbook,
    new_table,
    table_bytes,
    without_guard,
    write_separated,
    write_xlsx,
    xml_text,
)

__all__ = [
    "EXTENSIONS",
    "HEADER_WITHIN_ROWS",
    "Cell",
    "KnownColumn",
    "Sheet",
    "Table",
    "check_fits_workbook",
    "new_table",
    "read_json_records",
    "read_sheets",
    "read_tables",
    "table_bytes",
    "without_guard",
    "write_separated",
    "write_xlsx",
    "xml_text",
]
