"""Random flows, each with its answer as plain Python computes it."""

import json
import statistics
from dataclasses import dataclass, replace

from flows.building import flow, output

NAMES = ['a"b', "select", "x.y", "größe", "it's", "n", "key"]
VALUES = {int: [None, -3, 0, 1, 1, 2, 7], str: [None, "", "a", "a", "B", " a,b ", "é,,1", "1"]}
SQL_TYPES = {int: "BIGINT", str: "VARCHAR"}
MOST_ROWS = 150
MOST_COLUMNS = 9


@dataclass
class Table:
    types: dict  # int, str, or float for a column that only an output reads
    rows: list  # of dicts
    is_ordered: bool = True

    def named(self, kind):
        return [name for name, type_ in self.types.items() if type_ is kind]

    def with_column(self, name, kind, value):
        rows = [row | {name: value(row)} for row in self.rows]
        return replace(self, types=self.types | {name: kind}, rows=rows)

    def only(self, names):
        rows = [{name: row[name] for name in names} for row in self.rows]
        return replace(self, types={name: self.types[name] for name in names}, rows=rows)

    def sorted(self, keys):
        rows = self.rows
        for key in reversed(keys):
            name, descending = key["column"], key.get("descending", False)
            known = [row for row in rows if row[name] is not None]
            known.sort(key=lambda row: row[name], reverse=descending)  # noqa: B023
            rows = known + [row for row in rows if row[name] is None]
        return replace(self, rows=rows)

    def groups(self, names):
        groups = {}
        for row in self.rows:
            groups.setdefault(tuple(row[name] for name in names), []).append(row)
        return groups

    def to_sql(self):
        """A query that DuckDB and PostgreSQL both read."""
        rows = self.rows or [dict.fromkeys(self.types)]
        values = ", ".join(f"({', '.join(map(literal, row.values()))})" for row in rows)
        names = ", ".join(map(quoted, self.types))
        casts = ", ".join(
            f"{quoted(name)}::{SQL_TYPES[kind]} AS {quoted(name)}"
            for name, kind in self.types.items()
        )
        return f"SELECT {casts} FROM (VALUES {values}) AS t({names}) LIMIT {len(self.rows)}"


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def literal(value):
    return "NULL" if value is None else repr(value)


def random_table(random):
    names = random.sample(NAMES, 5)
    types = {name: int if NAMES.index(name) % 2 else str for name in names}
    count = random.choice([0, 1, 12, 12, 30, 30])
    rows = [{name: random.choice(VALUES[types[name]]) for name in names} for _ in range(count)]
    return Table(types, rows)


def some(random, names):
    return random.sample(list(names), random.randint(1, min(3, len(names))))


def fresh(random):
    return f"{random.choice(NAMES)} {random.randrange(10**6)}"


def sort_keys(random, table):
    return [{"column": n, "descending": random.random() < 0.5} for n in some(random, table.types)]


def strict(function, *names):
    """`function` of a row's values, or null if any of them is."""

    def value(row):
        values = [row[name] for name in names]
        return None if None in values else function(*values)

    return value


# Each step is given a random source, its input, and another table. It returns its fields and its
# result. It may raise IndexError or ValueError where the input has no column that suits it.


def select(random, table, _):
    columns = some(random, table.types)
    return {"columns": columns}, table.only(columns)


def drop(random, table, _):
    name = random.choice(list(table.types)[1:])
    return {"columns": [name]}, table.only([each for each in table.types if each != name])


def rename(random, table, _):
    old, new = random.choice(list(table.types)), fresh(random)
    order = [new if name == old else name for name in table.types]
    result = table.with_column(new, table.types[old], lambda row: row[old]).only(order)
    return {"columns": [{"from": old, "to": new}]}, result


def cast(random, table, _):
    name = random.choice(list(table.types))
    kind = str if table.types[name] is int else int

    def convert(value):
        return kind(value) if kind is str or value.lstrip("-").isdigit() else None

    fields = {"columns": [{"name": name, "type": SQL_TYPES[kind]}], "on_error": "set_null"}
    return fields, table.with_column(name, kind, strict(convert, name))


def compute(random, table, _):
    columns = []
    for _ in range(random.randint(1, 3)):
        x, y = random.choices(table.named(int), k=2)
        key = random.choice(list(table.types))
        counts = {group: len(rows) for (group,), rows in table.groups([key]).items()}
        expr, value = random.choice(
            [
                (f"{quoted(x)} - {quoted(y)}", strict(lambda a, b: a - b, x, y)),
                (f"coalesce({quoted(x)}, 5)", lambda row, x=x: 5 if row[x] is None else row[x]),
                (f"count(*) OVER (PARTITION BY {quoted(key)})", lambda r, c=counts, k=key: c[r[k]]),
            ]
        )
        name = random.choice([x, fresh(random)])
        columns.append({"name": name, "expr": expr})
        table = table.with_column(name, int, value)
    return {"columns": columns}, table


def filter_(random, table, _):
    name = random.choice(table.named(int))
    where, test = random.choice(
        [
            (f"{quoted(name)} <> 1", lambda value: value not in (None, 1)),
            (f"{quoted(name)} IS NULL OR {quoted(name)} > 0", lambda v: v is None or v > 0),
            (f"{quoted(name)} IN (-3, 0, 1, 4, 5, 6, 7)", lambda v: v in (-3, 0, 1, 4, 5, 6, 7)),
        ]
    )
    return {"where": where}, replace(table, rows=[row for row in table.rows if test(row[name])])


def sort(random, table, _):
    keys = sort_keys(random, table) if table.is_ordered else [{"column": n} for n in table.types]
    return {"by": keys}, replace(table.sorted(keys), is_ordered=True)


def limit(random, table, _):
    count = random.choice([3, 10, 1000] if table.is_ordered else [1000])
    return {"rows": count}, replace(table, rows=table.rows[:count])


def unique(random, table, _):
    columns = some(random, table.types) if table.is_ordered else list(table.types)
    keys = random.choice([[], sort_keys(random, table)])
    numbered = replace(table, rows=[row | {None: at} for at, row in enumerate(table.rows)])
    places = sorted(rows[0][None] for rows in numbered.sorted(keys).groups(columns).values())
    rows = [table.rows[place] for place in places]
    return {"columns": columns, "order_by": keys}, replace(table, rows=rows)


def fill_null(random, table, _):
    name, kind = random.choice(list(table.types.items()))
    value = random.choice(VALUES[kind][1:])
    result = table.with_column(name, kind, lambda row: value if row[name] is None else row[name])
    return {"columns": [{"name": name, "value": value}]}, result


def drop_nulls(random, table, _):
    name = random.choice(list(table.types))
    return {"columns": [name]}, replace(table, rows=[r for r in table.rows if r[name] is not None])


def split(random, table, _):
    name, new = random.choice(table.named(str)), fresh(random)
    fields = {"column": name, "separator": ",", "into": [new], "to_rows": random.random() < 0.5}
    rows = [
        row | {new: part}
        for row in table.rows
        for part in ([None] if row[name] is None else row[name].split(","))[
            : None if fields["to_rows"] else 1
        ]
    ]
    return fields, replace(table, types=table.types | {new: str}, rows=rows)


def extract(random, table, _):
    name, new = random.choice(table.named(str)), fresh(random)
    after_comma = strict(lambda text: text.partition(",")[2] if "," in text else None, name)
    fields = {"column": name, "pattern": ",(.*)", "into": [new]}
    return fields, table.with_column(new, str, after_comma)


def replace_(random, table, _):
    name = random.choice(table.named(str))
    result = table.with_column(name, str, strict(lambda text: text.replace("a", "x."), name))
    return {"column": name, "find": "a", "with": "x."}, result


def clean(random, table, _):
    name = random.choice(table.named(str))
    result = table.with_column(name, str, strict(lambda text: text.strip().upper(), name))
    return {"columns": [name], "case": "upper"}, result


AGGREGATES = {
    "sum": (int, lambda values: sum(values) if values else None),
    "min": (int, lambda values: min(values, default=None)),
    "max": (int, lambda values: max(values, default=None)),
    "count": (int, len),
    "count_distinct": (int, lambda values: len(set(values))),
    "avg": (float, lambda values: statistics.mean(values) if values else None),
    "median": (float, lambda values: statistics.median(values) if values else None),
    "stddev": (float, lambda values: statistics.stdev(values) if values[1:] else None),
    "variance": (float, lambda values: statistics.variance(values) if values[1:] else None),
}


def combine(func, rows, column):
    return AGGREGATES[func][1]([row[column] for row in rows if row[column] is not None])


def grouped(table, by, types, cells):
    groups = table.groups(by) if by else {(): table.rows}
    rows = [dict(zip(by, key, strict=True)) | cells(rows) for key, rows in groups.items()]
    return Table(table.only(by).types | types, rows).sorted([{"column": name} for name in by])


def group_by(random, table, _):
    by, column = some(random, table.types)[1:], random.choice(table.named(int))
    functions = {fresh(random): func for func in random.sample(list(AGGREGATES), 2)}
    aggregations = [{"name": n, "func": func, "column": column} for n, func in functions.items()]
    types = {name: AGGREGATES[func][0] for name, func in functions.items()}
    return {"by": by, "aggregations": aggregations}, grouped(
        table, by, types, lambda rows: {n: combine(f, rows, column) for n, f in functions.items()}
    )


def pivot(random, table, _):
    by, column, value = random.sample(table.named(str), 2) + [random.choice(table.named(int))]
    func, values = random.choice(["sum", "max", "count"]), ["a", "B"]
    if by in values:
        raise ValueError

    def cells(rows):
        return {v: combine(func, [row for row in rows if row[column] == v], value) for v in values}

    fields = {"by": [by], "column": column, "value": value, "func": func, "values": values}
    return fields, grouped(table, [by], dict.fromkeys(values, int), cells)


def unpivot(random, table, _):
    kind = random.choice([int, str])
    columns, name, value = some(random, table.named(kind)), *(fresh(random) for _ in "nv")
    rest = table.only([each for each in table.types if each not in columns])
    rows = [
        kept | {name: column, value: row[column]}
        for row, kept in zip(table.rows, rest.rows, strict=True)
        for column in columns
    ]
    result = replace(table, types=rest.types | {name: str, value: kind}, rows=rows)
    return {"columns": columns, "name": name, "value": value}, result


def union(random, table, other):
    types = table.types | other.types
    if any(types[name] is not kind for name, kind in table.types.items()):
        raise ValueError
    rows = [dict.fromkeys(types) | row for row in table.rows + other.rows]
    return {}, Table(types, rows, table.is_ordered and other.is_ordered)


def join(random, table, other):
    how = random.choice(["inner", "left", "right", "full", "semi", "anti"])
    left = random.choice(list(table.types))
    right = random.choice(other.named(table.types[left]))
    fields = {"how": how, "keys": [{"left": left, "right": right}]}
    matches = {key: rows for (key,), rows in other.groups([right]).items() if key is not None}
    if how in ("semi", "anti"):
        rows = [row for row in table.rows if (row[left] in matches) == (how == "semi")]
        return fields, Table(table.types, rows, False)

    renamed = {}
    for name in other.types:
        new = name
        while new in table.types or new in renamed.values() or (new != name and new in other.types):
            new += "_right"
        renamed[name] = name if name == left == right else new
    types = table.types | {renamed[name]: kind for name, kind in other.types.items()}
    pairs = [(row, match) for row in table.rows for match in matches.get(row[left], [])]
    if how in ("left", "full"):
        pairs += [(row, {}) for row in table.rows if row[left] not in matches]
    if how in ("right", "full"):
        keys = {row[left] for row in table.rows} - {None}
        pairs += [({}, match) for match in other.rows if match[right] not in keys]
    rows = [
        dict.fromkeys(types) | row | {renamed[name]: value for name, value in match.items()}
        for row, match in pairs
    ]
    return fields, Table(types, rows, False)


def sql(random, table, _):
    columns = some(random, table.types)
    rows = [rows[0] for rows in table.only(columns).groups(columns).values()]
    query = f"SELECT DISTINCT {', '.join(map(quoted, columns))} FROM {{input}}"
    return {"sql": query}, Table(table.only(columns).types, rows, False)


STEPS = [
    *(select, drop, rename, cast, compute, compute, filter_, sort, sort, limit, unique, fill_null),
    *(
        drop_nulls,
        split,
        extract,
        replace_,
        clean,
        group_by,
        pivot,
        unpivot,
        union,
        join,
        join,
        sql,
    ),
]


def add_step(random, nodes, tables, input_id, prefix):
    """Adds a node that reads `input_id`, and returns its id."""
    while True:
        step = random.choice(STEPS)
        other_id = random.choice([id_ for id_, each in tables.items() if not each.named(float)])
        try:
            fields, result = step(random, tables[input_id], tables[other_id])
        except (IndexError, ValueError):
            continue
        if len(result.rows) <= MOST_ROWS and len(result.types) <= MOST_COLUMNS:
            break
    id_ = f"{prefix}{len(nodes)}"
    if step is sql:
        fields["sql"] = fields["sql"].format(input=input_id)
    inputs = [input_id, other_id] if step in (join, union) else [input_id]
    nodes.append({"id": id_, "op": step.__name__.rstrip("_"), "inputs": inputs, **fields})
    tables[id_] = result
    return id_


def random_flow(random, sources, chains, prefix="n"):
    """Chains of nodes on `sources`, and by id the table that the last node of each must give."""
    nodes, tables, ends = [], dict(sources), {}
    for _ in range(chains):
        last = random.choice(list(sources))
        for _ in range(random.randint(2, 7)):
            if not tables[last].named(float):
                last = add_step(random, nodes, tables, last, prefix)
        ends[last] = tables[last]
    return nodes, ends


def comparable(rows, table):
    def cell(name, value):
        return round(float(value), 6) if value is not None and table.types[name] is float else value

    cells = [[(name, cell(name, value)) for name, value in row.items()] for row in rows]
    return cells if table.is_ordered else sorted(cells, key=repr)


def assert_flow_gives(folder, nodes, ends, **fields):
    folder.save(flow(*nodes, *(output(end, end) for end in ends), **fields))
    folder.run("Flow")
    selects = [f"SELECT '{end}', to_json(each)::VARCHAR FROM {end} AS each" for end in ends]
    found = folder.rows(" UNION ALL ".join(selects))
    for end, table in ends.items():
        rows = [json.loads(row) for name, row in found if name == end]
        assert list(folder.types(end)) == list(table.types), (end, nodes)
        assert comparable(rows, table) == comparable(table.rows, table), (end, nodes)
