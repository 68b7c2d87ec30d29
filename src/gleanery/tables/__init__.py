"""CSV, TSV and xlsx, as people save them."""

from gleanery.tables.reading import EXTENSIONS, Table, read_tables

__all__ = ["EXTENSIONS", "Table", "read_tables"]
