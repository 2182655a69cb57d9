import gzip
import os

import pytest

from files.imports import Importer, messages, parquet
from files.workbooks import saved
from support import ApiError


@pytest.fixture
def put(importer, tmp_path):
    root = tmp_path / "root"
    root.mkdir()
    importer.connect(type="local", root=str(root))

    def put(name, content):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return root / name

    return put


def test_files_of_any_format_are_stacked_by_name(importer, put):
    os.utime(put("in/a.csv", "id,amount\n1,10\n"), (0, 1772719200))
    put("in/b.csv.gz", gzip.compress(b"Amount;id;note\n2,5;2;late\n"))
    put("in/deep/c.xlsx", saved({"One": [["id", "amount", "note"], [3, 0.25, "x"]]}))
    put("in/d.json", '[{"id": 4, "amount": null, "note": "y"}]')
    for ignored in ["in/.hidden.csv", "in/~$c.xlsx", "in/.trash/e.csv", "inside/f.csv", "in.csv"]:
        put(ignored, "id\n99\n")

    run = importer.refresh("files", folder="in", glob="**/*")
    assert importer.rows("* EXCLUDE _file_modified_at") == [
        [1, "10.00", None, "a.csv"],
        [2, "2.50", "late", "b.csv.gz"],
        [4, None, "y", "d.json"],
        [3, "0.25", "x", "deep/c.xlsx"],
    ]
    assert importer.rows("_file_modified_at")[0] == ["2026-03-05T14:00:00Z"]
    assert messages(run) == ['The column "note" is not in "a.csv", so it is NULL there.']


def test_titles_of_one_length_give_one_warning(importer, put):
    table = "id,amount,note\n1,10,x\n2,20,y\n"
    for name in "abc":
        put(f"{name}.csv", "Sales\n\n" + table)
    found = 'The table was found at line 3 of "a.csv" and 2 other parts, and what is above it was'
    [warning] = messages(importer.refresh("files"))
    assert warning.startswith(found) and "Set skip to 2" in warning

    put("d.csv", "Sales\nin euros\n\n" + table)
    assert messages(importer.refresh("files")) == [
        f"{found} left out as a title.",
        'The table was found at line 4 of "d.csv", and what is above it was left out as a title.',
    ]


def test_one_files_decimal_comma_proves_nothing_of_a_file_with_another_delimiter(importer, put):
    put("a.csv", "id,v\n1,1.250\n")
    put("b.csv", "id;v\n2;2,5\n")
    assert '"1.250" (line 2 of "a.csv")' in messages(importer.refresh("files"))[0]
    assert importer.rows("v") == [["1.250"], ["2,5"]]


def test_a_glob_chooses_the_files(importer, put):
    for name in ["a1.csv", "è2.csv", "b3.csv", "a1.CSV", "a1.csv.bak", "x/a1.csv"]:
        put(name, "n\n1\n")
    run = importer.refresh("files", glob="?[!3].csv")
    assert importer.rows("_file") == [["a1.csv"], ["è2.csv"]]
    assert '"a1.CSV" was not read' in messages(run)[0]
    importer.refresh("files", glob="*/[a-b]*")
    assert importer.rows("_file") == [["x/a1.csv"]]


def test_a_failed_refresh_names_its_cause_and_keeps_the_data(importer, put):
    put("a.csv", "n,m\n1,2\n")
    importer.refresh("files")
    assert 'matches "*.xlsx". It has such files as' in importer.failure("files", glob="*.xlsx")
    assert "missing or empty" in importer.failure("files", folder="nowhere")
    assert "only 1 file" in importer.failure("files", expect_files=2)
    put("b.csv", "n,m\n1,2\n3\n")
    assert importer.failure("files").startswith('In "b.csv": There is 1 field in line 3')
    assert importer.rows("n") == [[1]]


def test_parquet_files_of_one_size_are_not_taken_for_each_other(importer, put):
    for number, name in enumerate("xyz"):
        put(f"{name}.parquet", parquet(**{name: [number]}))
    importer.refresh("files")
    assert importer.rows("x, y, z") == [[0, None, None], [None, 1, None], [None, None, 2]]


def test_parquet_types_widen_exactly_or_the_file_is_named(importer, put):
    put("a.parquet", parquet(v=[2**53 + 1]))
    put("b.csv", "v,w\n1.26,x\n")
    run = importer.refresh("files")
    assert importer.rows("v, _file") == [["9007199254740993.00", "a.parquet"], ["1.26", "b.csv"]]
    assert '"w" is not in "a.parquet"' in messages(run)[0]

    put("c.parquet", parquet(v=[0.5]))
    assert importer.failure("files").startswith('In "a.parquet": The column "v" has the value')
    put("c.parquet", parquet(v=["text"]))
    assert 'is VARCHAR in "c.parquet", but BIGINT in "a.parquet"' in importer.failure("files")


def test_no_path_or_link_leaves_the_root(importer, put, tmp_path):
    root = put("a.csv", "n\n1\n").parent
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/b.csv").write_text("n\n2\n")
    (root / "out").symlink_to(tmp_path / "outside")
    (root / "b.csv").symlink_to(tmp_path / "outside/b.csv")
    (root / "same.csv").symlink_to(root / "a.csv")

    importer.refresh("files", glob="**/*.csv")
    assert importer.rows("_file") == [["a.csv"], ["same.csv"]]
    for folder in ["../outside", str(tmp_path / "outside"), "out"]:
        assert "leaves" in importer.failure("files", folder=folder)


def test_append_by_key_replaces_the_rows_of_each_new_key(importer, put, folder):
    put("2026/03-04.csv", "day,zip,n\n2026-03-03,00144,1\n2026-03-04,00145,2\n2026-03-04,00146,3\n")
    put("2026/03-05.csv", "day,zip,n\n2026-03-04,20121,4.5\n2026-03-04,20122,\n")
    source = {"folder": "{today:yyyy}", "glob": "{today:MM-dd}.csv", "zone": "Asia/Tokyo"}
    importer.define("files", append_by_key=["day"], **source)

    folder.run("data", as_of="2026-03-04T00:00:00Z")
    folder.run("data", as_of="2026-03-04T20:00:00Z")
    assert importer.rows("zip, n") == [["00144", "1.0"], ["20121", "4.5"], ["20122", None]]
    folder.run("data", as_of="2026-03-04T20:00:00Z", full=True)
    assert importer.rows("count(*)") == [[2]]


def test_the_held_type_changes_no_new_value_in_silence(importer, put):
    def refresh(row, status="SUCCESS", **options):
        put("a.csv", f"id,zip,share,day\n{row}\n")
        return importer.refresh("files", status, append_by_key=["id"], **options)

    refresh("1,20121,0.25,2026-01-01")
    for code in "00144", "12E3":
        assert (
            f'"{code}" (line 2 of "a.csv") looks like a code'
            in refresh(f"2,{code},,", "FAILURE")["error"]
        )
    share, day = messages(refresh("2,00144,12%,45000", column_types={"zip": "BIGINT"}))
    assert "with 100% as 1" in share and "were read as dates" in day
    assert importer.rows("zip, share, day")[1] == [144, "0.12", "2023-03-15"]


def test_a_bad_source_is_refused_when_it_is_saved(importer, put):
    with pytest.raises(ApiError, match='Did you mean "today"') as raised:
        importer.define("files", glob="{todya}.csv")
    assert raised.value.field == "source.glob"
    with pytest.raises(ApiError, match="first_refresh"):
        importer.define("files", folder="{last_refresh}")
    with pytest.raises(ApiError, match="http"):
        importer.define("api")


def test_too_many_or_too_large_files_are_refused(start_server, tmp_path):
    importer = Importer(start_server(MILLRACE_MAX_PARTS=2, MILLRACE_MAX_UPLOAD="1KB").new_folder())
    importer.connect(type="local", root=str(tmp_path))
    for name in "abc":
        (tmp_path / f"{name}.csv").write_text("n\n1\n")
    (tmp_path / "large.txt").write_text("n\n" * 1000)
    assert "MILLRACE_MAX_PARTS" in importer.failure("files", glob="*.csv")
    assert "MILLRACE_MAX_UPLOAD" in importer.failure("files", glob="*.txt")
