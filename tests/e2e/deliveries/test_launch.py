"""What is settled before a run starts, and Send it to me."""

import io

import openpyxl
import pytest

from deliveries.destinations import AS_OF, files_under, sheet_rows, to_email, to_file
from support import ApiError
from support.outputs import output_flow, to_datasource, write

ROW = "SELECT 1 AS id, [1] AS list"
BUCKET = {"type": "s3", "endpoint": "http://127.0.0.1:1", "access_key": "a", "secret_key": "b"}


def to_bucket(path, **fields):
    return to_file(path, **{"connection": "~/s3", "bucket": "lake"} | fields)


def copied(**fields):
    return to_datasource(copy_to={"connection": "~/s3", "bucket": "lake", "path": "a"} | fields)


MISTAKES = [
    (to_file("a_{dat}"), "to.path", 'Did you mean "date"'),
    (to_file("a_{date"), "to.path", "without its pair"),
    (to_file("{last_refresh}"), "to.path", "last_refresh"),
    (to_file("../a.csv"), "to.path", "leaves the connection's folder"),
    (to_file("/a.csv"), "to.path", "leaves the connection's folder"),
    (to_file("exports/"), "to.path", "does not end in a file's name"),
    (to_file("a.csv", format="xlsx"), "to.path", "but the format is xlsx"),
    (to_file("a.parquet", mode="append"), "to.mode", "Only a CSV or xlsx file"),
    (to_file("a", bucket="lake"), "to.bucket", "Only an s3 connection"),
    (to_file("a.json"), "to.path", "no format that Millrace writes"),
    (to_file("a.csv.GZ"), "to.path", "no format that Millrace writes"),
    (to_file(".", partition_by=["id"]), "to.path", "is empty or has an empty part"),
    (to_file("a", connection="~/mail"), "to.connection", "smtp"),
    (to_bucket("a", bucket=None), "to.bucket", "names no bucket"),
    (to_bucket("a", mode="append"), "to.mode", "of a local connection"),
    (to_bucket("/", partition_by=["id"]), "to.path", "leaves the connection's bucket"),
    (to_bucket("./", partition_by=["id"]), "to.path", "is empty or has an empty part"),
    (to_bucket("a", partition_by=["id"], mode="new"), "to.mode", "Use mode: replace"),
    (to_bucket("a", partition_by=["idd"]), "partition_by", 'Did you mean "id"'),
    (to_bucket("a", partition_by=["list"]), "partition_by", "cannot name a folder"),
    (copied(path="{dat}"), "to.copy_to.path", "{dat}"),
    (copied(connection="~/files"), "to.copy_to.connection", "s3"),
    (to_email(subject="Hi\nBcc: bo@example.com"), "to.subject", "line break"),
    (to_email(attachment="{date:dd/MM}"), "to.attachment", "no slash"),
    (to_email(attachment="a.parquet"), "to.attachment", "an xlsx or a CSV"),
    (to_email(cc=["ann@example.com, bo@example.com"]), "to.cc", "several as a list"),
    (to_email(recipients=["ann@example.com\r\nDATA"]), "to.recipients", "not an email address"),
    (to_email(recipients=["bo%example.org@example.com"]), "to.recipients", "not an email address"),
]


@pytest.fixture
def connections(folder, disk, mailpit):
    folder.save(
        mailpit.document(allowed_domains=["Example.com"]),
        {"kind": "connection", "path": "~/s3", **BUCKET},
    )


def refusal_of_launch(folder, **options):
    with pytest.raises(ApiError) as refusal:
        folder.launch("flow", **options)
    assert folder.client.get("/api/runs", item=folder.item("flow")["id"])["total"] == 0
    return refusal.value


def test_saving_refuses_a_mistake_by_its_field(folder, connections):
    for to, field, message in MISTAKES:
        with pytest.raises(ApiError, match=message) as refusal:
            folder.save(output_flow(ROW, to))
        assert (refusal.value.status, refusal.value.field.endswith(field)) == (422, True), to


def test_a_launch_refuses_what_a_param_makes_wrong(folder, connections):
    outputs = to_email(subject="{title}"), to_bucket("lake/{part}", partition_by=["id"])
    folder.save(output_flow(ROW, *outputs, params={"title": {"type": "VARCHAR"}, "part": "a"}))
    for params, message in [
        ({"title": "two\nlines"}, "line break"),
        ({"title": "x", "part": ".."}, "leaves"),
        ({"title": "x", "part": ""}, "empty"),
    ]:
        assert message in refusal_of_launch(folder, params=params).detail


@pytest.mark.parametrize("outsider", ["bo@example.org", "bo@mail.example.com", "bo@myexample.com"])
def test_a_launch_refuses_a_recipient_outside_the_domains(folder, connections, outsider):
    folder.save(output_flow(ROW, to_email(cc=[f"Bo <{outsider}>"])))
    refusal = refusal_of_launch(folder)
    assert (refusal.status, refusal.field, outsider in refusal.detail) == (403, "to.cc", True)


def test_a_launch_refuses_an_output_that_would_undo_another(folder, connections):
    for outputs in [
        (to_file("a"), to_file("a.csv")),
        (to_bucket("lake/a/notes.csv"), to_bucket("lake/a", partition_by=["id"])),
    ]:
        folder.save(output_flow(ROW, *outputs))
        assert 'which the output "out1" writes' in refusal_of_launch(folder).detail


def test_the_editor_is_told_each_name(folder, connections):
    outputs = to_file("a/{flow}", mode="new"), to_email(attachment="{date}"), to_file("{dat}")
    sketch = {"path": "~/Top", "nodes": output_flow(ROW, *outputs)["nodes"], "as_of": AS_OF}
    check = folder.client.post("/api/flows/check", folder.expand(sketch))
    file, email = check["outputs"]
    assert (file["path"], email["attachment"]) == ("a/Top_2026-10-27_143005.csv", "2026-10-27.xlsx")
    assert [(error["node"], error["field"]) for error in check["errors"]] == [("out3", "to.path")]


def test_delivering_needs_connect_and_a_dry_run_does_not(server, folder, connections):
    folder.save(output_flow(ROW, to_email(), to_file("a", connection="~/s3", bucket="lake")))
    runner = folder.seen_by(server.new_user({folder.path: "run"}, email="me@example.com"))
    assert refusal_of_launch(runner).status == 403
    assert refusal_of_launch(runner, send_to_me="out1").status == 403
    assert [output["rows"] for output in runner.run("flow", dry_run=True)["outputs"]] == [1, 1]


def test_deliveries_are_audited(folder, connections):
    run = write(folder, ROW, to_email(), to_file("a.csv"))
    file, mail = folder.client.get("/api/audit", item=folder.item("flow")["id"])["items"][:2]
    assert (mail["action"], mail["detail"]["recipients"]) == ("flow.mail", ["ann@example.com"])
    assert (file["action"], file["detail"]["run_id"]) == ("flow.export", run["id"])


def test_send_it_to_me_mails_the_caller_alone(server, folder, connections, disk, mailpit):
    email = to_email(cc=["cy@example.com"], subject="Top", attachment="top")
    folder.save(output_flow("SELECT 7 AS n", to_datasource(), to_file("a"), email, to_email()))
    mine = folder.seen_by(server.new_user({folder.path: "run connect"}, email="me@example.com"))
    assert "me@example.com: 1 row" in mine.cli("run", "~/flow", "--send-to-me", "out3").stdout
    [message] = mailpit.messages()
    assert (message["To"], message["Cc"], message["Bcc"]) == ("me@example.com", None, None)
    [attachment] = message.iter_attachments()
    workbook = openpyxl.load_workbook(io.BytesIO(attachment.get_content()))
    assert sheet_rows(workbook.active) == [["n"], [7]]
    assert files_under(disk) == []
    assert folder.client.get("/api/items", path=folder / "t")["total"] == 0


def test_send_it_to_me_needs_an_email_output_and_an_allowed_address(server, folder, connections):
    folder.save(output_flow(ROW, to_file("a"), to_email()))
    for account, node, message in [
        ({"email": "me@example.com"}, "out1", 'no email output "out1"'),
        ({}, "out2", "Your account has no email address"),
        ({"email": "me@example.org"}, "out2", "outside the connection's allowed_domains"),
    ]:
        theirs = folder.seen_by(server.new_user({folder.path: "run connect"}, **account))
        assert message in refusal_of_launch(theirs, send_to_me=node).detail
