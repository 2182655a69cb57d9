"""The job of docs/month-end.md, done in the browser alone."""

import io
import json
import re
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pytest
from openpyxl import Workbook, load_workbook

from servers.mailpit import mailpit, mailpit_server  # noqa: F401
from servers.postgresql import postgres, postgres_server  # noqa: F401

pytestmark = pytest.mark.release_only

REGIONS = [
    *("Alps", "Bay", "Coast", "Dales", "East", "Fens"),
    *("Glens", "Hills", "Isles", "Lakes", "Moors", "North"),
]
ACCOUNTS = {"0410": "Sales", "0420": "Services", "0510": "Freight"}

MARCH = date(2025, 3, 1)
APRIL = date(2025, 4, 1)
LAST_MONTH = (datetime.now(UTC).date().replace(day=1) - timedelta(days=1)).replace(day=1)


def amount(month, region, account):
    return 1000 * month.month + 10 * REGIONS.index(region) + int(account) + Decimal("0.35")


def save_workbook(root, month, region):
    """Bay spells a column its own way, Coast has no notes, and Dales has a longer title."""
    header = ["Region", "Account", "Amount EUR" if region == "Bay" else "Amount", "Note"]
    rows = [[region, code, amount(month, region, code), note] for code, note in ACCOUNTS.items()]
    title = [[f"{region}: close of {month:%B %Y}"], []]
    if region == "Dales":
        title.insert(1, ["Prepared by the regional office"])
    book = Workbook()
    for row in [*title, header, *rows]:
        book.active.append(row[:3] if region == "Coast" else row)
    folder = root / f"{month:%Y-%m}"
    folder.mkdir(parents=True, exist_ok=True)
    book.save(folder / f"{region}.xlsx")


def set_stage(root, database):
    """The ledger agrees with the regions, but for two lines in March."""
    ledger = []
    for month in {MARCH, APRIL, LAST_MONTH}:
        for region in REGIONS:
            save_workbook(root, month, region)
            ledger += [[str(month), region, code, amount(month, region, code)] for code in ACCOUNTS]
    columns = "month date, region text, account text"
    database.create("ledger", f"{columns}, booked numeric(12,2)", *ledger)
    database.sql(
        f"UPDATE ledger SET booked = booked - 100.10"
        f" WHERE (month, region, account) = ('{MARCH}', 'Bay', '0410');"
        f"INSERT INTO ledger VALUES ('{MARCH}', 'North', '0990', 75)"
    )
    database.create(
        "reconciled",
        f"{columns}, reported numeric(12,2), booked numeric(12,2), difference numeric(12,2)",
        [str(APRIL), "Alps", "0410", 1, 1, 0],
        [str(MARCH), "Old", "0410", 2, 2, 0],
    )


def test_month_end(play, server, postgres, mailpit, tmp_path):  # noqa: F811
    set_stage(tmp_path / "closes", postgres)
    play(
        "month-end",
        SETUP_LINK=re.search(r"\S+/welcome#\S+", server.log)[0],
        POSTGRESQL=json.dumps(postgres.document()),
        SMTP=json.dumps(mailpit.document()),
        CLOSES=tmp_path / "closes",
    )

    def total(month):
        return str(sum(amount(month, region, code) for region in REGIONS for code in ACCOUNTS))

    sums = "SELECT month, count(*), sum(reported), sum(difference) FROM reconciled"
    assert postgres.sql(f"{sums} GROUP BY 1 ORDER BY 1") == [
        [str(MARCH), "37", total(MARCH), "25.10"],
        [str(APRIL), "1", "1.00", "0.00"],
        [str(LAST_MONTH), "36", total(LAST_MONTH), "0.00"],
    ]
    [mail] = mailpit.messages()
    assert (mail["To"], mail["Subject"]) == ("controller@example.com", "Exceptions, March 2025")
    [attachment] = mail.iter_attachments()
    header, *rows = load_workbook(io.BytesIO(attachment.get_content())).active.values
    assert header == ("month", "Region", "Account", "reported", "booked", "difference")
    assert sorted(row[1:] for row in rows) == [
        ("Bay", "0410", 3420.35, 3320.25, 100.1),
        ("North", "0990", None, 75, -75),
    ]
