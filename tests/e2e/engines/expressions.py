"""A table of awkward values, and what every engine must compute of it as DuckDB does."""

ROWS = r"""
SELECT id, i::INTEGER AS i, j::BIGINT AS j, n::DECIMAL(12,3) AS n, f::DOUBLE AS f, s, u, o,
       d::DATE AS d, ts::TIMESTAMP AS ts, (ts || '+00')::TIMESTAMPTZ AS z, g
FROM (VALUES
  (1, 7, 2, 2.5, 2.5, 'pear, ripe', '12', true, '2024-02-29', '2024-03-31 01:30:05.12', 'a'),
  (2, -7, 2, -2.5, -2.5, 'Apple', '-3.50', false, '2025-01-31', '2025-10-26 00:30:00', 'a'),
  (3, 0, 0, 0, 0, '', '', NULL, '1969-12-31', '1969-12-31 23:59:59.999999', 'B'),
  (4, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (5, 15, -4, 1.005, 0.125, ' straße ÉΣ ', ' 41 ', true, '2023-01-01', '2023-01-01 00:00:00', 'B'),
  (6, 100000, 9007199254740993, 123456.789, 0.1, 'a%b_c\d', 'x1', false, '2026-12-31',
   '2026-12-31 23:15:00', NULL),
  (7, 1, 3, -0.004, 3.5, 'a,b,,c', '2024-02-30', true, '2024-12-30', '2024-12-30 12:00:00', 'a'),
  (8, 25, 10, 999.995, 1e9, E'it''s\n1.5', '2024-2-3', NULL, '2000-06-15',
   '2000-06-15 06:07:08', 'é')
) AS t(id, i, j, n, f, s, u, o, d, ts, g)
"""

NUMBERS = """
    i + j | i - j | i * 3 | -i | abs(i) | i / j | n / 3 | f / i | i // j | i % j | n % 2 | j // 2
    n + i | n * n | n - 0.0001 | n * f | f + 1 | i * 0.01 | j + 1 | j::HUGEINT * j | j::HUGEINT // 7
    round(n) | round(n, 2) | round(n, -1) | round(f) | round(f, 2) | round(f, -1) | round(i, -1)
    round(i / 3, 1) | floor(n) | ceil(n) | trunc(n) | floor(f) | ceil(f) | trunc(f) | sign(n)
    sign(f) | sqrt(abs(f)) | power(i, 2) | exp(i % 3) | ln(abs(f) + 1) | log10(abs(f) + 1)
    isnan(f / i) | isfinite(f / i) | isinf(f / i) | greatest(i, j, 1) | least(n, f) | nullif(i, 0)
    coalesce(n, i, 0)
"""
CONDITIONS = r"""
    i = j | i <> j | n < f | f / i > 1 | f / i <= 1 | f / i = f / i | s < 'b' | s >= g | d < ts
    i IS NULL | o IS NOT TRUE | i IS DISTINCT FROM j | s IS NOT DISTINCT FROM u | NOT o
    o AND i > 0 | o OR i > 0 | i IN (7, 0) | i NOT IN (7, NULL) | s IN ('', g)
    n BETWEEN -2.5 AND 1 | CASE WHEN i > 1 THEN 'many' WHEN i = 1 THEN s END
    CASE g WHEN 'a' THEN n ELSE 0 END | if(o, i, j) | s LIKE 'a%' | s LIKE '%\d'
    s NOT LIKE '_pple' | s ILIKE 'APP%' | d > '2024-06-01'
    z < TIMESTAMPTZ '2024-06-01 00:00:00+02' | d < $today | i < $least
"""
TEXTS = r"""
    s || g | concat(s, g, i) | concat_ws('-', s, g, u) | s || NULL | length(s) | lower(s) | upper(s)
    trim(s) | ltrim(s) | rtrim(s, 'ecΣ ') | substring(s, 2) | substring(s, 2, 3) | left(s, 3)
    left(s, -2) | right(s, 3) | right(s, -2) | right(s, i) | lpad(s, 7, 'é*') | rpad(g, 3, '.')
    replace(s, 'p', '\') | replace(s, '', 'x') | strpos(s, 'e') | contains(s, ',') | md5(s)
    starts_with(s, 'a') | ends_with(s, g) | split_part(s, ',', 2) | split_part(s, ',', 1)
    regexp_matches(s, '^\w+$') | regexp_matches(s, 's.1') | regexp_full_match(s, '(a|A).*?')
    regexp_extract(s, '(\w+), (\w+)', 2) | regexp_extract(s, '[^a-z]+') | 'it''s\' || s
    regexp_replace(s, '([a-c])\W', '$\1\\', 'g') | regexp_matches(s, '\d\.5$')
"""
TIMES = """
    year(d) | quarter(d) | month(ts) | week(d) | day(z) | isodow(d) | dayofweek(ts) | dayofyear(d)
    hour(ts) | minute(z) | second(ts) | extract(year FROM z) | date_part('dow', d) | last_day(d)
    date_trunc('year', d) | date_trunc('quarter', ts) | date_trunc('month', d)
    date_trunc('week', d) | date_trunc('day', z) | date_trunc('month', z) | d + 1 | d - i % 9
    d - DATE '2024-01-01' | d + INTERVAL 1 MONTH | d - INTERVAL '1 year 2 days'
    z + INTERVAL 90 MINUTE | date_diff('day', d, ts) | date_diff('month', d, $today)
    date_diff('year', z, d) | strftime(d, '%d/%m/%Y') | strftime(ts, '%-d %b %y, %H:%M:%S %%')
    dayname(d) | monthname(z) | make_date(year(d), month(d), 1) | z::DATE | z::TIMESTAMP
    d::TIMESTAMPTZ | ts::DATE | date_trunc('hour', z::TIMESTAMP)
    date_trunc('second', z::TIMESTAMP)
"""
CASTS = """
    n::INTEGER | f::BIGINT | n::DECIMAL(9,2) | f::DECIMAL(14,2) | j::DOUBLE | n::DOUBLE
    i::DECIMAL(9,1) | TRY_CAST(i AS TINYINT) | TRY_CAST(n AS DECIMAL(5,2)) | TRY_CAST(f AS SMALLINT)
    o::INTEGER | TRY_CAST(f / i AS DECIMAL(6,1)) | i::BOOLEAN | i::VARCHAR | n::VARCHAR | o::VARCHAR
    d::VARCHAR | z::TIMESTAMP::VARCHAR | TRY_CAST(u AS INTEGER) | TRY_CAST(u AS DECIMAL(5,1))
    TRY_CAST(u AS DOUBLE) | TRY_CAST(u AS DATE) | TRY_CAST(u AS TIMESTAMP) | TRY_CAST(g AS BOOLEAN)
    j::VARCHAR::BIGINT | try_strptime(strftime(d, '%-d.%-m.%Y'), '%d.%m.%Y')
    try_strptime(u, '%Y-%m-%d')
"""
WINDOWS = """
    row_number() OVER (ORDER BY s DESC) | rank() OVER (ORDER BY g) | dense_rank() OVER (ORDER BY o)
    row_number() OVER (PARTITION BY g ORDER BY n NULLS FIRST) | ntile(3) OVER (ORDER BY id)
    row_number() OVER (ORDER BY f / i DESC, id) | percent_rank() OVER (ORDER BY g)
    cume_dist() OVER (ORDER BY g) | lag(s) OVER (ORDER BY id) | lead(n, 2, 0) OVER (ORDER BY id)
    first_value(i) OVER (PARTITION BY g ORDER BY id) | sum(n) OVER ()
    count(*) OVER (PARTITION BY g)
    last_value(s) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) | max(s) OVER ()
    sum(i) OVER (ORDER BY g) | avg(n) OVER (ORDER BY id ROWS 2 PRECEDING) | n / sum(n) OVER ()
    sum(j) FILTER (WHERE o) OVER (PARTITION BY g)
"""
AGGREGATES = """
    count(*) | count(s) | count(DISTINCT o) | sum(i) | sum(j) | sum(n) | sum(f) | sum(o) | avg(i)
    avg(n) | avg(f) | min(s) | max(s) | min(d) | max(z) | min(o) | max(n) | max(f / i) | min(f / i)
    median(i) | median(f) | stddev(n) | var_samp(i) | var_pop(i) | stddev_pop(i) | bool_and(o)
    bool_or(o) | count(*) FILTER (WHERE i > 0) | sum(DISTINCT j) | sum(1) | sum(n) / count(*)
    count(DISTINCT 0) | count(DISTINCT f / i)
"""


def listed(text):
    return [each.strip() for line in text.strip().splitlines() for each in line.split(" | ")]


SCALARS = {
    "numbers": listed(NUMBERS),
    "conditions": listed(CONDITIONS),
    "texts": listed(TEXTS),
    "times": listed(TIMES),
    "casts": listed(CASTS),
    "windows": listed(WINDOWS),
}
