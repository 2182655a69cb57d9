import csv
import gzip
import io
import random

import pytest

CLEAN = 'id,name,price,day\n1,"Oil, olive",1234.50,2026-03-25\n2,Rice,-0.75,2026-04-01\n3,,,\n'
TYPES = {"id": "BIGINT", "name": "VARCHAR", "price": "DECIMAL(18,2)", "day": "DATE"}
ROWS = [
    [1, "Oil, olive", "1234.50", "2026-03-25"],
    [2, "Rice", "-0.75", "2026-04-01"],
    [3, None, None, None],
]
EUROPEAN = "id;name;price;day\n1;Oil, olive;1.234,50;25.03.2026\n2;Rice;-0,75;01.04.2026\n3;;;\n"


def resaved(**dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(csv.reader(io.StringIO(CLEAN)))
    return text.getvalue()


SAVINGS = {
    "clean": CLEAN,
    "semicolons and decimal commas": EUROPEAN,
    "tabs": resaved(delimiter="\t"),
    "pipes and carriage returns": resaved(delimiter="|", lineterminator="\r"),
    "a byte order mark and all quoted": "\ufeff" + resaved(quoting=csv.QUOTE_ALL),
    "blank rows and no last line end": "\n" + CLEAN.replace("\n2", "\n\n,,,\n  \n2").rstrip(),
    "spaces around names": CLEAN.replace("id,name,price", " id , name\u00a0,price "),
    "a space after each comma": CLEAN.replace(",", ", ").replace("Oil,  ", "Oil, "),
    "a space after each comma, but before a quote": CLEAN.replace(",", ", ").replace(
        ' "Oil,  ', '"Oil, '
    ),
    "empty columns on both sides": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "a sep line": "sep=;\n" + EUROPEAN,
    "American": CLEAN.replace("1234.50,2026-03-25", '"1,234.50",3/25/2026').replace(
        "-0.75,2026-04-01", "(0.75),4/1/2026"
    ),
    "named months": CLEAN.replace("2026-03-25", "25 March 2026").replace(
        "2026-04-01", '"Apr 1, 2026"'
    ),
    "gzip in two members": gzip.compress(CLEAN[:30].encode()) + gzip.compress(CLEAN[30:].encode()),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_each_way_of_saving_reads_as_the_clean_file(preview, saving):
    table = preview(SAVINGS[saving])
    assert (table.types, table.rows, table.warnings) == (TYPES, ROWS, [])


@pytest.mark.parametrize(
    ("content", "skip"),
    [
        ("Price list\n" + CLEAN, 1),
        ("Price list,,,\nPrinted:,2026-05-01,,\n,,,\n" + CLEAN, 3),
        ("Item,,Sale,When\n" + CLEAN, 1),
        ("# Prices\n# Oil, rice, and more\n" + CLEAN, 2),
        ("Prices, spring 2026\n\n" + EUROPEAN, 2),
    ],
)
def test_a_title_is_left_out_with_a_warning_that_skip_settles(preview, content, skip):
    table = preview(content)
    assert (table.types, table.rows, table.detected["skip"]) == (TYPES, ROWS, skip)
    assert f"Set skip to {skip}" in table.warning()
    assert preview(content, skip=skip).warnings == []


def test_the_preview_says_what_was_detected(preview):
    assert preview(EUROPEAN).detected == {
        "format": "csv",
        "delimiter": ";",
        "header": True,
        "skip": 0,
        "decimal": ",",
        "date_format": "dd.MM.yyyy",
    }


def test_a_column_gets_the_type_that_holds_its_values(preview):
    columns = {
        "zip": ("00144", "20121", "VARCHAR"),
        "id": ("12345678901234567890", "1", "VARCHAR"),
        "phone": ("+390612345678", "+390687654321", "VARCHAR"),
        "long": ("123456789012345678", "-1", "BIGINT"),
        "exact": ("12345678901234567890.123456789", "0.1", "DECIMAL(38,9)"),
        "tiny": ("1.5e-7", "2E+3", "DECIMAL(18,8)"),
        "flag": ("TRUE", "false", "BOOLEAN"),
        "time": ("9:05", "1:30:15 PM", "TIME"),
        "local": ("2026-03-05", "2026-03-05T14:30:00.000450", "TIMESTAMP"),
        "zoned": ("2026-03-05 14:30+01:00", "2026-03-05T00:00:00Z", "TIMESTAMP WITH TIME ZONE"),
        "nanos": ("2026-03-05 14:30:00.123456789", "", "VARCHAR"),
    }
    lines = [list(columns), *([values[row] for values in columns.values()] for row in (0, 1))]
    table = preview("\n".join(map(",".join, lines)))
    assert table.types == {name: values[2] for name, values in columns.items()}
    assert table.rows[0][:3] == ["00144", "12345678901234567890", "+390612345678"]
    assert table.rows[0][3:6] == [columns["long"][0], columns["exact"][0], "0.00000015"]
    assert table.rows[1][5:9] == ["2000.00000000", False, "13:30:15", columns["local"][1][:-1]]
    assert table.rows[0][9] == "2026-03-05T13:30:00Z"


def test_types_hold_for_the_whole_file(folder):
    folder.upload("late", "n\n" + "4\n" * 30000 + "2.6\n")
    folder.upload("commas", "k;v\n" + "a;1,25\n" * 3000)
    sums = folder.rows("SELECT (SELECT sum(n) FROM late), (SELECT sum(v) FROM commas)")
    assert sums == [["120002.6", "3750.00"]]


@pytest.mark.parametrize(
    ("values", "option", "setting", "read"),
    [
        (["03/04/2026", "05/06/2026"], "date_format", "MM/dd/yyyy", ["2026-03-04", "2026-05-06"]),
        (["25/03/26", "26/03/26"], "date_format", "dd/MM/yy", ["2026-03-25", "2026-03-26"]),
        (["1,234", "5"], "decimal", ",", ["1.234", "5.000"]),
        (["1.234", "5"], "decimal", ",", [1234, 5]),
        (["n/a", "5"], "null_values", ["n/a"], [None, 5]),
        (["12E3", "4E1"], "column_types", {"v": "INTEGER"}, [12000, 40]),
        (["12E3", "1204"], "column_types", {"v": "INTEGER"}, [12000, 1204]),
    ],
)
def test_what_is_ambiguous_stays_text_until_an_option_settles_it(
    preview, values, option, setting, read
):
    content = "k;v\n" + "".join(f"a;{value}\n" for value in values)
    table = preview(content)
    assert [row[1] for row in table.rows] == values
    assert option in table.warning()
    assert f'"{values[0]}" (line 2)' in table.warning()

    table = preview(content, **{option: setting})
    assert ([row[1] for row in table.rows], table.warnings) == (read, [])


def test_a_row_of_totals_is_pointed_out(preview):
    content = "item,n\ntea,1\nrice,2\nTotal:,3\n\n"
    assert "line, 4, seems to hold totals" in preview(content).warning()
    table = preview(content, skip_footer=1)
    assert (table.rows, table.warnings) == ([["tea", 1], ["rice", 2]], [])


def test_a_spreadsheets_day_numbers_are_pointed_out(preview):
    content = "ordered_on;amount\n45000,75;45000\n"
    assert '"ordered_on" may be dates' in preview(content).warning()
    table = preview(content, column_types={"ordered_on": "TIMESTAMP"})
    assert table.rows == [["2023-03-15T18:00:00", 45000]]


def test_a_sign_of_currency_or_percent_is_read_with_a_warning(preview):
    table = preview("a;b;c\n1.234,50 €;12,5%;$5\n-3 €;100%;£6\n")
    assert table.rows == [["1234.50", "0.125", "$5"], ["-3.00", "1.000", "£6"]]
    assert len(table.warnings) == 3


def test_names_are_made_for_columns_that_lack_or_share_one(preview):
    table = preview('a,A,,"two\nlines"\n1,2,3,4\n')
    assert list(table.types) == ["a", "A_2", "column3", "two lines"]
    assert len(table.warnings) == 2


def test_a_first_row_of_numbers_is_data_unless_header_says_so(preview):
    table = preview("1,2.5\n3,4.5\n")
    assert (list(table.types), len(table.rows)) == (["column1", "column2"], 2)
    assert "Set header" in table.warning()
    assert list(preview("1,2.5\n3,4.5\n", header=True).types) == ["1", "2.5"]
    assert preview("a,b\nc,d\n", header=False).rows == [["a", "b"], ["c", "d"]]


def test_one_column_keeps_its_commas(preview):
    assert preview("name\nSmith, John\nDoe, Jane\n").rows == [["Smith, John"], ["Doe, Jane"]]
    assert preview("amount\n1,25\n2,5\n").rows == [["1.25"], ["2.50"]]


def test_one_column_is_doubted_where_it_may_hide_rows_or_columns(preview):
    assert "1 blank line" in preview("n\n1\n\n2\n\n").warning()
    assert 'most lines have ";"' in preview("Counts\n1;2;3\n4;5;6\n").warning()


def test_options_describe_an_unusual_file(preview):
    content = "an \"open quote\nk:v\n'a:b':5\" disk\nTotal\n"
    table = preview(content, delimiter=":", quote="single", skip=1, skip_footer=1)
    assert (table.rows, table.warnings) == ([["a:b", '5" disk']], [])


def test_text_is_utf8_unless_encoding_says_otherwise(preview):
    refusal = preview.refusal(b"name\ncitt\xe0 \x80\n")
    assert (refusal.field, refusal.detail[:24]) == ("encoding", "Line 2 has the byte 0xE0")
    assert preview(b"name\ncitt\xe0 \x80\n", encoding="windows-1252").rows == [["città €"]]

    wide = "a\tb\n売上\t😀\n".encode("utf-16")
    assert "Set encoding" in preview.refusal(wide).detail
    assert preview(wide, encoding="utf-16").rows == [["売上", "😀"]]
    assert "no encoding" in preview.refusal(wide, encoding="ascii//IGNORE").detail


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ('a,b\n"x\ny",2\n3\n', {}, "1 field in line 4"),
        ("a,b\n1,2\nw,x,y,z\n5,6\n", {}, "4 fields in line 3"),
        ("a,b\n" + "1,2\n" * 500 + "1,2,3\n", {}, "3 fields in line 502"),
        ('a,b\n1,2\n3,"cut', {}, "line 3 is never closed"),
        ('a,b\n1,"say \\"hi\\""\n', {}, "line 2 has text after its end"),
        (gzip.compress(CLEAN.encode())[:-12], {}, "cut short"),
        ("\n\n", {}, "the file is empty"),
        ("<!DOCTYPE html><html>", {}, "web page"),
        (b"a,b\n1,\0\n", {}, "Line 2 has a NUL byte"),
        ("a\n1\nx\n", {"column_types": {"a": "BIGINT"}}, '"x" (line 3)'),
        ("a\n1.5\n", {"column_types": {"a": "BIGINT"}}, "cannot hold exactly"),
        ("total\n1\n", {"column_types": {"totl": "BIGINT"}}, 'Did you mean "total"?'),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_broken_file_is_refused_with_the_place(preview, content, options, words):
    assert words in preview.refusal(content, **options).detail


def random_rows(seed, count):
    """Awkward texts, which between them fall on every side of the reader's window."""
    chance = random.Random(seed)
    pieces = ["a", "é", "売", "😀", " ", '"', ",", ";", "\n", "\r\n", "\\", "#", "text" * 9]
    for number in range(count):
        text = "x" + "".join(chance.choices(pieces, k=chance.randrange(12)))
        amount = f"{chance.randrange(-999, 999)}.{chance.randrange(1, 100):02}"
        yield [number, text, chance.choice([amount, None]), f"2026-02-{number % 28 + 1:02}"]


@pytest.mark.parametrize(("delimiter", "line_end"), [(",", "\n"), (";", "\r\n")])
def test_a_large_file_reads_the_same_by_the_engine_as_by_our_scanner(folder, delimiter, line_end):
    rows = list(random_rows(delimiter, 25000))
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator=line_end)
    writer.writerows([["n", "text", "amount", "day"], *rows])
    assert len(text.getvalue()) > 2**20

    # Only a file with no blank row is left to the engine.
    folder.upload("engine", "\ufeff" + text.getvalue())
    folder.upload("ours", text.getvalue() + line_end)
    assert folder.types("engine") == folder.types("ours")
    assert folder.value("SELECT count(*) FROM (FROM engine INTERSECT ALL FROM ours)") == len(rows)
    assert folder.rows("FROM engine WHERE n % 5 = 0") == rows[::5]


PLAIN = "zip,amount,day\n" + "20121,4,2026-03-05\n" * 60000


@pytest.mark.parametrize(
    ("line", "row", "warning"),
    [
        ("00144,4,2026-03-05 10:00:00", ["00144", 4, "2026-03-05T10:00:00"], None),
        ("1,2.25,2026-03-05", [1, "2.25", "2026-03-05"], None),
        ('1,"1,234.5",25/03/2026', [1, "1234.5", "2026-03-25"], None),
        ('1,"",2026-02-30', [1, None, "2026-02-30"], '"2026-02-30" (line 60002)'),
        ("Total,,", ["Total", None, None], "line, 60002, seems to hold totals"),
    ],
)
def test_a_large_files_last_line_counts_as_its_first_does(preview, line, row, warning):
    table = preview(PLAIN + line, offset=60000)
    assert table.rows == [row]
    assert warning in table.warnings[0] if warning else table.warnings == []


def test_a_large_file_is_not_cut_within_quotes(preview):
    inner = "7,8\n" * 200000
    table = preview(
        "a,b\n" + "1,x\n" * 50000 + f'2,"{inner}"\n' + "3,y\n" * 50000, offset=50000, limit=2
    )
    assert table.rows == [[2, inner], [3, "y"]]
    assert "2 fields in line 60002" in preview.refusal(PLAIN + "1,2\n").detail
