from datetime import date, datetime, time

import pytest

from files.workbooks import compound_file, saved, written, zipped


def read_cells(preview, cells, **parts):
    """The one row of a sheet with no header."""
    table = preview(written(f"<row>{''.join(cells)}</row>", **parts), "a.xlsx", header=False)
    [row] = table.rows
    return row, table.warnings


def test_cells_keep_their_types_and_their_columns(preview):
    rows = [
        ["Sales report"],
        [],
        [None, " id ", "zip", "price", "day", "at", "time", "paid"],
        [None, None, "00144", 19.99, date(2026, 3, 4), datetime(2026, 3, 4), time(9, 5), True],
        [],
        [None, 2, None, 1e-5, None, datetime(2026, 3, 4, 18, 0, 1, 5000), None, False],
    ]
    table = preview(saved({"Data": rows}), "a.xlsx")
    assert list(table.types) == ["id", "zip", "price", "day", "at", "time", "paid"]
    assert table.rows == [
        [None, "00144", "19.99000", "2026-03-04", "2026-03-04T00:00:00", "09:05:00", True],
        [2, None, "0.00001", None, "2026-03-04T18:00:01.005", None, False],
    ]
    assert "Set skip to 2" in table.warning()


def test_text_cells_that_become_numbers_are_counted(preview):
    book = saved({"Data": [["version", "zip", "n"], ["1.10", "00144", 1], ["1.1", "20121", 2]]})

    table = preview(book, "a.xlsx")
    assert table.rows == [["1.10", "00144", 1], ["1.10", "20121", 2]]
    assert '"version", text cells such as "1.10" (row 2) were read as numbers' in table.warning()
    for given, second in [("VARCHAR", "1.1"), ("DECIMAL(3,2)", "1.10")]:
        table = preview(book, "a.xlsx", column_types={"version": given})
        assert table.rows[1][0] == second and not table.warnings


def test_a_number_means_what_its_format_shows(preview):
    cases = [
        (14, "45000.75", "2023-03-15T18:00:00"),
        (14, "45000", "2023-03-15"),
        (14, "59", "1900-02-28"),
        (14, "61", "1900-03-01"),
        (22, "45000.999999999993", "2023-03-16T00:00:00"),
        ("[$-410]d\\ mmmm\\ yyyy;@", "45000", "2023-03-15"),
        ("h:mm AM/PM", "0.75", "18:00:00"),
        ("[h]:mm", "1.5", "36:00:00"),
        ('0.0 "days"', "4.5", "4.5"),
        ("[Red]#,##0.00_)", "19.989999999999998", "19.99"),
        ("00000", "144", "00144"),
        (0, "12.0", 12),
        (10, "0.125", "0.125"),
        (0, "0.30000000000000004", "0.30000000000000004"),
    ]
    cells = [f'<c s="{n}"><v>{value}</v></c>' for n, (_, value, _) in enumerate(cases, 1)]
    row, _ = read_cells(preview, cells, formats=[case[0] for case in cases])
    assert row == [case[2] for case in cases]


@pytest.mark.parametrize(
    ("flag", "day"), [("1", "2027-03-16"), ("true", "2027-03-16"), ("0", "2023-03-15")]
)
def test_a_workbook_may_count_days_from_1904(preview, flag, day):
    cell = '<c s="1"><v>45000</v></c>'
    assert read_cells(preview, [cell], formats=[14], properties=f'date1904="{flag}"')[0] == [day]


def test_strings_formulas_and_errors(preview):
    strings = (
        "<si><t>a_x000B__x005F_x0041_</t></si><si><t/></si>"
        '<si><r><t xml:space="preserve">売上 </t></r><r><rPr><b/></rPr><t>&amp; co</t></r>'
        "<rPh><t>ウリアゲ</t></rPh></si>"
    )
    cells = [
        '<c t="s"><v>0</v></c>',
        '<c t="s"><v>2</v></c>',
        '<c t="inlineStr"><is><r><t>in</t></r><r><t>line_xD83D__xDE00_</t></r></is></c>',
        "<c><f>1+1</f><v>2</v></c>",
        '<c t="str"><f>"a"&amp;"b"</f><v>ab</v></c>',
        '<c t="e"><f>1/0</f><v>#DIV/0!</v></c>',
        "<c><f>1+1</f></c>",
        '<c t="d"><v>2026-03-04T10:00:00</v></c>',
    ]
    row, warnings = read_cells(preview, cells, strings=strings)
    assert row == [
        "a\v_x0041_",
        "売上 & co",
        "inline😀",
        2,
        "ab",
        None,
        None,
        "2026-03-04T10:00:00",
    ]
    assert '"#DIV/0!" (row 1)' in warnings[0]
    assert "saved without its result" in warnings[1]


@pytest.mark.parametrize("row", ["row", "other:row"])
def test_a_long_sheet_keeps_its_order_and_its_row_numbers(preview, row):
    """Only `row` can be cut into pieces for several threads."""
    cells = '<c><v>{0}</v></c><c t="s"><v>0</v></c><c t="inlineStr"><is><t>_x0041_{0}</t></is></c>'
    rows = "".join(f"<{row}>{cells.format(number)}</{row}>" for number in range(30000))
    last = f'<{row}><c t="e"><v>#N/A</v></c></{row}>'
    book = written(rows + last, strings="<si><t>shared</t></si>")
    table = preview(book, "a.xlsx", header=False, offset=12000)
    assert table.rows == [[number, "shared", f"A{number}"] for number in range(12000, 22000)]
    assert '"#N/A" (row 30001)' in table.warning()


SHEETS = {
    "Setup": [["secret"], ["x"]],
    "Empty": [],
    "P&L": [["item", "amount"], ["rent", 10]],
    "2026": [["Amount", "item", "note"], [2.5, "tea", "hot"]],
}


def test_the_first_visible_sheet_with_values_is_read(preview):
    table = preview(saved(SHEETS, hidden=["Setup"]), "a.xlsx")
    assert (table.rows, table.detected["sheet"]) == ([["rent", 10]], ["P&L"])
    assert table.detected["sheets"][0] == {"name": "Setup", "hidden": True}
    assert 'such as "2026". Set sheet' in table.warning()


def test_sheets_are_chosen_by_name_or_stacked(preview):
    book = saved(SHEETS, hidden=["Setup"])
    assert preview(book, "a.xlsx", sheet="P&L").rows == [["rent", 10]]
    assert 'Did you mean "Setup"?' in preview.refusal(book, "a.xlsx", sheet="Setups").detail
    for sheet in ["*", ["p&l", "2026"]]:
        table = preview(book, "a.xlsx", sheet=sheet)
        assert list(table.types) == ["item", "amount", "note", "_sheet"]
        assert table.rows == [["rent", "10.0", None, "P&L"], ["tea", "2.5", "hot", "2026"]]
        assert '"note" is not in the sheet "P&L"' in table.warning()


REFUSED = {
    "cut short": saved(SHEETS)[:-200],
    "old .xls": compound_file("Workbook"),
    "set format to csv": b"item\tamount\nrent\t10\n",
    "is protected by a password. Open it, remove": compound_file("EncryptedPackage"),
    "no xlsx workbook": zipped({"content.xml": "<ods/>"}),
    "has lost its text": written('<row><c t="s"><v>7</v></c></row>'),
    "out of its place": written('<row><c r="ZZZZZ1"><v>7</v></c></row>'),
    "mismatched tag": written("<row><c><v>7</v></row>"),
    "DOCTYPE": written("", prolog="<!DOCTYPE worksheet>"),
}


@pytest.mark.parametrize("words", REFUSED)
def test_what_is_no_whole_workbook_is_refused(preview, words):
    assert words in preview.refusal(REFUSED[words], "a.xlsx").detail
