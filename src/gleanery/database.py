"""A small SQLite file of what users have decided, which several processes may share."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from gleanery.errors import SettingsError


@contextmanager
def transaction(
    path: Path, content: str, version: int, schema: Sequence[str], *, write: bool = False
) -> Iterator[sqlite3.Connection]:
    """A new file gets the schema. `content` names it in messages."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as connection, connection:
            is_new = connection.execute("PRAGMA user_version").fetchone() == (0,)
            connection.execute("BEGIN IMMEDIATE" if write or is_new else "BEGIN")
            (found,) = connection.execute("PRAGMA user_version").fetchone()
            if found > version:
                raise SettingsError(f"{path} is from a newer Gleanery; upgrade to use it")
            for statement in (*schema, f"PRAGMA user_version = {version}") if found == 0 else ():
                connection.execute(statement)
            yield connection
    except (sqlite3.Error, OSError) as error:
        raise SettingsError(f"the {content} in {path} cannot be used: {error}") from None
