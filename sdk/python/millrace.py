"""Reads and writes datasources from a script that Millrace runs.

    import millrace

    rows = millrace.query("SELECT * FROM {{ ref('Sales/companies') }}").rows()
    millrace.write("{{ write('Sales/copy') }}", rows)

It needs only the standard library, and uses pyarrow, pandas or Polars when asked for their types.
"""

from __future__ import annotations

import datetime as dt
import importlib
import importlib.util
import json
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NoReturn

from millrace_calls import KIT, OUTBOX, Error, call, is_own_process, lock
from millrace_values import Verbatim, reader, spell, type_of

__all__ = [
    "Error",
    "Result",
    "Verbatim",
    "dry_run",
    "params",
    "query",
    "run_id",
    "state",
    "today",
    "wait",
    "write",
]


def _require(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as cause:
        raise Error(
            f"This script's environment has no working {module.partition('.')[0]} ({cause}). "
            "Choose an environment that has it, or use rows()."
        ) from None


class Result:
    """A query's rows. It is computed when they are asked for, and each time that they are."""

    def __init__(self, sql: str, values: Mapping[str, object]):
        self._query = {"sql": sql, "params": {name: _param(name, values[name]) for name in values}}
        self._columns = call("query", **self._query)["columns"]

    @property
    def columns(self) -> dict[str, str]:
        """Each column's type, by its name."""
        return {column["name"]: column["type"] for column in self._columns}

    def _fetch(self, file_format: str) -> str:
        return os.path.join(KIT, call("fetch", format=file_format, **self._query)["file"])

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """The rows one by one, so that they need not fit in memory."""
        readers = [(column["name"], reader(column)) for column in self._columns]
        with lock:
            descriptor = os.open(self._fetch("json"), os.O_RDONLY)
        with open(descriptor, "rb") as lines:
            for line in lines:
                if len(line) > len("[\n"):
                    values = json.loads(line.rstrip(b",\n"))
                    yield {name: read(values[i]) for i, (name, read) in enumerate(readers)}

    def rows(self) -> list[dict[str, Any]]:
        """A dict for each row. Decimals are Decimal, and nulls are None."""
        return list(self)

    def to_arrow(self) -> Any:
        """A pyarrow.Table."""
        parquet = _require("pyarrow.parquet")
        with lock:
            return parquet.ParquetFile(self._fetch("parquet")).read()

    def to_pandas(self) -> Any:
        """A pandas.DataFrame, with dtypes that round nothing: Arrow's, or else `object`."""
        pandas = _require("pandas")
        if importlib.util.find_spec("pyarrow") is None or not hasattr(pandas, "ArrowDtype"):
            return pandas.DataFrame(self.rows(), columns=list(self.columns), dtype=object)
        return self.to_arrow().to_pandas(types_mapper=pandas.ArrowDtype)

    def to_polars(self) -> Any:
        """A polars.DataFrame."""
        polars = _require("polars")
        with lock, open(self._fetch("parquet"), "rb") as file:
            return polars.read_parquet(file)


def _param(name: str, value: object) -> dict[str, str | None]:
    spelled = spell(value)
    if isinstance(spelled, (list, dict)):
        raise Error(f'The param "{name}" must be one value, not a {type(value).__name__}.')
    return {"type": type_of(name, [value]), "value": None if value is None else str(spelled)}


def query(sql: str, params: Mapping[str, object] | None = None) -> Result:
    """One SELECT over the script's `ref` markers. It reads each of `params` as $name."""
    return Result(sql, params or {})


def _is_from(data: object, package: str) -> bool:
    return any(each.__module__.partition(".")[0] == package for each in type(data).__mro__)


def _without_index(frame: Any) -> Any:
    """An index with a name, such as the keys of a groupby, is data. Any other is not."""
    return frame.reset_index(drop=all(name is None for name in frame.index.names))


def _save_frame(data: Any) -> bool:
    """Fills the outbox with Parquet, if `data` is a frame or a table that can be saved so."""
    if _is_from(data, "polars"):
        data.lazy().collect().write_parquet(OUTBOX)
    elif _is_from(data, "pandas") and importlib.util.find_spec("pyarrow") is not None:
        _without_index(data).to_parquet(OUTBOX, engine="pyarrow", index=False)
    elif _is_from(data, "pyarrow"):
        _require("pyarrow.parquet").write_table(_require("pyarrow").table(data), OUTBOX)
    else:
        return False
    return True


def _list_rows(data: Any) -> tuple[list[Mapping[str, Any]], list[str]]:
    """The rows of anything else, and their columns' names in the order that they come."""
    if _is_from(data, "pandas"):
        frame = _without_index(data).astype(object)
        return frame.where(frame.notna(), None).to_dict("records"), list(frame.columns)
    rows = (
        [data] if isinstance(data, (Mapping, str)) or not isinstance(data, Iterable) else list(data)
    )
    if isinstance(data, Mapping) or not all(isinstance(row, Mapping) for row in rows):
        raise Error(
            "What is written must be a list of dicts, a frame, a table or a query's result."
        )
    return rows, list(dict.fromkeys(name for row in rows for name in row))  # type: ignore[return-value]


def _save_rows(data: Any, types: Mapping[str, str]) -> list[dict[str, str]]:
    """Fills the outbox with JSON, and returns the columns."""
    rows, names = _list_rows(data)
    names += [name for name in types if name not in names]
    if rows and not names:
        raise Error("Every row to write is an empty dict. Give each a value, or give `columns`.")
    seen = set()
    for name in names:
        if not isinstance(name, str) or not name.strip() or name.lower() in seen:
            raise Error(
                f"{name!r} cannot name a column. Each needs a text of its own, in any case."
            )
        seen.add(name.lower())
    columns = [
        {"name": name, "type": types.get(name) or type_of(name, [row.get(name) for row in rows])}
        for name in names
    ]
    encode = json.JSONEncoder(ensure_ascii=False).encode
    with open(OUTBOX, "w", encoding="utf-8") as file:
        file.write('{"rows": [')
        for index, row in enumerate(rows):
            file.write(",\n" * (index > 0) + encode({name: spell(row[name]) for name in row}))
        file.write("]}")
    return columns


def write(
    target: str,
    data: Any,
    mode: Literal["replace", "append", "upsert"] = "replace",
    keys: str | Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
) -> None:
    """Writes to the datasource of a `write` marker, when the run ends or pauses.

    `data` is dicts, a pandas or Polars frame, a pyarrow table, or the result of `query`. An upsert
    needs `keys`. `columns` gives types by name, such as {"total": "DECIMAL(12,2)"}.
    """
    types = dict(columns or {})
    order = {"target": target, "mode": mode, "keys": [keys] if isinstance(keys, str) else [*keys]}
    if isinstance(data, Result):
        if not types:
            call("write", **order, **data._query)
            return
        types = data.columns | types
        data = data.rows()
    with lock:
        if _save_frame(data):
            call("write", **order, types=types, format="parquet")
        else:
            saved = _save_rows(data, types)
            guessed = [column["name"] for column in saved if column["name"] not in types]
            call("write", **order, format="json", columns=saved, guessed=guessed)


def wait(seconds: float, state: object = None) -> NoReturn:
    """Publishes what was written, and ends this process.

    After `seconds`, or when the run is resumed, the script starts from the top, with this `state`
    as `millrace.state`. That may be anything that `json.dumps` takes.
    """
    call("wait", seconds=seconds, state=json.dumps(state))
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)


def _read_params(names: Sequence[str]) -> dict[str, Any]:
    selected = ", ".join(f'${name} AS "{name}"' for name in names)
    return query(f"SELECT {selected}").rows()[0] if names else {}


if is_own_process():
    _run = call("start")

    #: What the last `wait` saved; None on the first pass.
    state: Any = json.loads(_run["state"])

    #: The run's params, by name.
    params: dict[str, Any] = _read_params(_run["params"])

    #: The run's date, which `as_of` sets.
    today: dt.date = dt.date.fromisoformat(_run["today"])

    #: Whether its writes are only compared, and not published.
    dry_run: bool = _run["dry_run"]

    run_id: int = _run["run_id"]
