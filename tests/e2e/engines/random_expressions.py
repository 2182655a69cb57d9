"""Random expressions on the table of expressions.ROWS, of the kinds in which engines differ."""

# By type: what gives one. A letter in braces is a further expression of that type.
# Numbers stay small, so that none overflows.
FORMS = {
    "i": [
        *("({i} + {i})", "({i} - {i})", "({i} // {i})", "({i} % {i})", "(-{i})", "abs({i})"),
        *("length({t})", "coalesce({i}, {i})", "nullif({i}, {i})", "greatest({i}, {i})"),
        *(
            "({n})::BIGINT",
            "({f})::BIGINT",
            "month({d})",
            "isodow({d})",
            "week({d})",
            "({d} - {d})",
        ),
        *("round({i}, -1)", "strpos({t}, {t})", "CASE WHEN {b} THEN {i} ELSE {i} END"),
    ],
    "n": [
        *("({n} + {n})", "({n} - {i})", "round({n} * 0.15, 2)", "round({n}, 1)", "round({n})"),
        *("floor({n})", "ceil({n})", "({n} % 2)", "least({n}, {n})", "({n})::DECIMAL(18,1)"),
        *("({f})::DECIMAL(18,2)", "CASE WHEN {b} THEN {n} END"),
    ],
    "f": ["({i} / 4)", "({i} / nullif({i}, 0))", "round({f}, 1)", "round({f})", "({f} - {f})"],
    "t": [
        *("({t} || {t})", "concat({t}, {t})", "concat_ws('/', {t}, {t})", "({i})::VARCHAR"),
        *("({n})::VARCHAR", "({d})::VARCHAR", "left({t}, {i} % 4)", "trim({t})", "lower({t})"),
        *("replace({t}, 'a', {t})", "split_part({t}, ',', 2)", "nullif({t}, '')"),
        *("strftime({d}, '%Y-%m')", "least({t}, {t})"),
    ],
    "d": [
        *(f"date_trunc('{unit}', {{d}})::DATE" for unit in ("year", "quarter", "month", "week")),
        *("({d} + ({i} % 400)::INTEGER)", "({d} + INTERVAL 1 MONTH)::DATE", "last_day({d})"),
    ],
    "b": [
        *("({i} < {i})", "({n} = {i})", "({f} >= {n})", "({t} < {t})", "({d} > {d})", "(NOT {b})"),
        *("({b} AND {b})", "({b} OR {b})", "({t} IS NULL)", "({i} IS DISTINCT FROM {i})"),
        *("({i} IN (0, 2, {i}))", "({t} LIKE '%a%')"),
    ],
}
LEAVES = {
    "i": ["i", "id", "(j % 1000)", "2", "0", "(-3)", "NULL::INTEGER"],
    "n": ["n", "(id * 0.25)", "2.5", "(-0.45)"],
    "f": ["(id / 2)", "(i / 8)", "0.5::DOUBLE"],
    "t": ["s", "g", "u", "'a'", "''", "NULL::VARCHAR"],
    "d": ["d", "date_trunc('day', z)::DATE", "DATE '2024-01-31'"],
    "b": ["o", "true"],
}
AGGREGATES = {
    "i": ["sum", "avg", "min", "median", "count", "count_distinct"],
    "n": ["sum", "avg", "max", "median", "stddev"],
    "t": ["min", "max", "count_distinct"],
    "d": ["min", "max"],
}


def expression(random, kind, depth=3):
    if depth == 0 or random.random() < 0.15:
        return random.choice(LEAVES[kind])
    start, *rests = random.choice(FORMS[kind]).split("{")
    return start + "".join(expression(random, rest[0], depth - 1) + rest[2:] for rest in rests)


def random_steps(random):
    """Computes, filters (perhaps to nothing), perhaps groups, and sorts by every column."""
    kinds = {f"x{number}": random.choice(list(FORMS)) for number in range(6)}
    columns = [{"name": name, "expr": expression(random, kind)} for name, kind in kinds.items()]
    where = random.choice(["true", "true", "id < 0", expression(random, "b")])
    steps = [{"op": "compute", "columns": columns}, {"op": "filter", "where": where}]
    keys = [name for name, kind in kinds.items() if kind != "f"]
    if random.random() < 0.5:
        keys = random.sample(keys, min(len(keys), random.randint(0, 2)))
        aggregations = [{"name": "rows", "func": "count"}] + [
            {"name": f"of {name}", "func": random.choice(AGGREGATES[kind]), "column": name}
            for name, kind in kinds.items()
            if kind in AGGREGATES
        ]
        steps.append({"op": "group_by", "by": keys, "aggregations": aggregations})
    else:
        keys.append("id")
    by = [{"column": name, "descending": random.random() < 0.5} for name in keys]
    return [*steps, {"op": "sort", "by": by}] if by else steps
