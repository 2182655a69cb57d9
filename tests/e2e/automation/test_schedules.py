"""Schedules: their slots, and whose rights they have."""

import pytest

from automation.pipelines import (
    finished_run,
    group,
    route,
    runs_of,
    trigger,
    writer,
)
from support import Client, wait_until
from support.clock import Clock
from support.documents import connection, datasource, flow, numbering

HOURLY = {"cron": "0 * * * *"}


def await_slot(folder, name, slot):
    """Waits until the slot at this time of day is settled. Returns the trigger's state."""
    wait_until(lambda: f"T{slot}" in (trigger(folder, name)["last_slot"] or ""), f"slot {slot}")
    return trigger(folder, name)


def test_it_fires_at_its_slot_in_its_zone_and_once_for_missed_ones(folder, travel):
    folder.save(numbering("~/number", "~/t", mode="append"))
    printed = folder.cli(
        "schedule", "~/number", "0 6,7,8,9 * * mon", "--zone", "Europe/Rome", "--param", "n=4"
    ).stdout
    assert "on Monday (Europe/Rome)\nStatus: on\nRuns as: admin\n" in printed
    assert "Next slot: 2027-01-04T05:00:00" in printed

    travel("04:59:59.500")  # the server goes back to sleep, and wakes by itself
    run = finished_run(folder, "number", 1)
    assert run["trigger"] == "schedule" and run["created_at"] >= "2027-01-04T05:00:00"
    travel("07:30")
    finished_run(folder, "number", 2)
    assert trigger(folder, "number")["next_at"] == "2027-01-04T08:00:00.000Z"
    assert folder.rows("FROM t") == [[4], [4]]

    folder.cli("disable", "~/number")
    travel("08:30")
    assert "Next slot: 2027-01-11T05:00:00" in folder.cli("enable", "~/number").stdout
    assert "has no schedule" in folder.cli("schedule", "~/number", "--remove").stdout
    assert len(runs_of(folder, "number")) == 2


def test_a_slot_that_finds_its_item_running_is_skipped_and_recorded(folder, travel, gate):
    folder.save({**numbering("~/number", "~/t", overwrite=True), "schedule": HOURLY})
    held = gate.hold(lambda: folder.launch("number"))
    travel("01:00")
    assert await_slot(folder, "number", "01:00")["last_skipped"] == "2027-01-04T01:00:00.000Z"
    [entry] = folder.client.get("/api/audit", action="schedule.skip", limit=1)["items"]
    assert entry["detail"] == {"slot": "2027-01-04T01:00:00.000Z", "run_id": held}
    gate.release(held)
    assert finished_run(folder, "number", 1)["id"] == held


def test_no_slot_fires_twice_across_a_crash_or_the_repeated_hour(start_server, tmp_path):
    clock = Clock(tmp_path / "clock", "2027-10-30T12:00:00Z")
    server = start_server(
        MILLRACE_WORKERS=1, MILLRACE_TEST_CLOCK=clock.file, MILLRACE_TIMEZONE="Europe/Rome"
    )
    folder = server.new_folder()
    folder.save(
        writer("fixed", "SELECT 1", "a", schedule={"cron": "30 2 * * *"}),
        writer("hourly", "SELECT 1", "b", schedule={"cron": "30 * 31 * *"}),
    )
    for count, time in enumerate(("00:30", "01:30"), start=1):
        clock.set(f"2027-10-31T{time}:00Z", server.admin)
        wait_until(lambda seen=count: len(runs_of(folder, "hourly")) == seen)
        server.kill()
        server.start()
        finished_run(folder, "hourly", count)
        finished_run(folder, "fixed", 1)
    assert trigger(folder, "fixed")["next_at"] == "2027-11-01T01:30:00.000Z"

    server.stop()
    clock.set("2027-11-05T12:00:00Z")
    offline = Client(server.data).cli(
        "runs", folder / "fixed", "--json", env={"MILLRACE_TEST_CLOCK": clock.file}
    )
    assert offline.json["total"] == 1
    server.variables["MILLRACE_TIMEZONE"] = "UTC"
    server.start()
    assert finished_run(folder, "fixed", 2)["status"] == "SUCCESS"
    assert trigger(folder, "fixed")["next_at"] == "2027-11-06T02:30:00.000Z"


def test_taking_run_from_its_owner_switches_it_off_at_its_next_firing(server, folder, travel):
    output = server.new_folder()
    folder.save(numbering("~/number", output / "t", overwrite=True))
    owner = server.new_user({folder.path: "view run", output.path: "edit"})
    name = owner.user["name"]
    assert owner.refusal("PATCH", route(folder, "number"), {"description": "x"}).status == 403
    owner.patch(route(folder, "number"), {"schedule": HOURLY})
    travel("01:00")
    assert finished_run(folder, "number", 1)["user"] == name

    server.admin.cli("revoke", folder.path, name, "run")
    assert trigger(folder, "number")["status"] == "on"
    travel("02:00")
    state = await_slot(folder, "number", "02:00")
    assert (state["status"], state["next_at"]) == ("off", None)
    assert state["reason"].startswith(f"Its owner, {name}, no longer has the right RUN")
    assert f"Why: {state['reason']}" in folder.cli("show", "~/number").stdout
    [entry] = server.admin.get("/api/audit", action="schedule.switch_off", limit=1)["items"]
    assert (entry["target"], entry["detail"]["reason"]) == (folder / "number", state["reason"])
    assert owner.refusal("POST", route(folder, "number", "/enable")).status == 403
    assert owner.refusal("PATCH", route(folder, "number"), {"schedule": None}).status == 403

    [warning] = folder.save(*folder.client.get("/api/export", folder=folder.path)["documents"])[
        "warnings"
    ]
    assert "is on again, as yours" in warning
    travel("03:00")
    assert finished_run(folder, "number", 2)["user"] == "admin"


def test_a_change_by_someone_who_could_not_run_it_switches_it_off(server, folder, travel, mailpit):
    outside, groups = server.new_folder(), server.new_folder()
    outside.save(mailpit.document())
    mail = {"type": "email", "connection": outside / "mail", "recipients": ["a@example.com"]}
    nodes = [{"id": "row", "op": "sql", "sql": "SELECT 1"}, {"id": "o", "op": "output", "to": mail}]
    folder.save(flow("~/inner/send", *nodes, schedule=HOURLY))
    groups.save(group("all", [{"run": folder / "inner/send"}], schedule=HOURLY))
    trusted = server.new_user({folder.path: "edit", outside.path: "connect", groups.path: "run"})
    editor = server.new_user({folder.path: "edit"})
    connector = server.new_user({outside.path: "edit connect"})

    def statuses(place="inner"):
        return [trigger(folder, f"{place}/send")["status"], trigger(groups, "all")["status"]]

    def switch_on():
        folder.cli("enable", "~/inner/send")
        groups.cli("enable", "~/all")
        assert statuses() == ["on", "on"]

    trusted.patch(route(folder, "inner/send"), {"description": "By someone who may."})
    assert statuses() == ["on", "on"] and trigger(groups, "all")["owner"] == "admin"
    refusal = editor.refusal("PATCH", route(folder, "inner/send"), {"schedule": {"cron": "@daily"}})
    assert refusal.status == 403 and "CONNECT" in refusal.detail

    editor.patch(route(folder, "inner/send"), {"nodes": [{**nodes[0], "sql": "SELECT 2"}]})
    assert statuses() == ["on", "off"]
    folder.client.patch(route(folder, "inner/send"), {"nodes": nodes})
    switch_on()
    editor.patch(route(folder, "inner/send"), {"zone": "Asia/Tokyo"})
    assert statuses() == ["off", "off"]
    assert editor.user["name"] in trigger(groups, "all")["reason"]
    assert folder.path not in trigger(groups.seen_by(trusted), "all")["reason"]

    switch_on()
    connector.patch(route(outside, "mail"), {"from": "other@example.com"})
    assert statuses() == ["off", "off"]

    switch_on()
    [inner] = [f for f in editor.get("/api/folders")["items"] if f["path"] == folder / "inner"]
    editor.patch(f"/api/folders/{inner['id']}", {"path": folder / "moved"})
    assert statuses("moved") == ["off", "off"]


def test_after_a_restore_they_resume_with_their_owners_unless_changed(start_server, tmp_path):
    server = start_server()
    folder, output = server.new_folder(), server.new_folder()
    owner = server.new_user({folder.path: "edit", output.path: "edit"})
    editor = server.new_user({folder.path: "edit", output.path: "view"})
    yearly = {"schedule": {"cron": "@yearly"}}
    folder.seen_by(owner).save(*(numbering(f"~/{name}", output / name) | yearly for name in "ab"))
    server.admin.cli("backup", tmp_path / "backup")
    server.stop()
    server.data = tmp_path / "restored"
    Client(server.data).cli("restore", tmp_path / "backup")
    server.start()
    assert "restored from a backup" in trigger(folder, "a")["reason"]
    editor.patch(route(folder, "b"), {"zone": "Asia/Tokyo"})
    assert folder.cli("enable", "--restored").stdout == f"Switched on {folder / 'a'}\n"
    assert [trigger(folder, name)["status"] for name in "ab"] == ["on", "off"]
    assert trigger(folder, "a")["owner"] == owner.user["name"]


def test_a_refused_run_is_recorded_and_mailed_as_was_foretold(folder, travel, mailpit):
    notify = {"connection": "~/mail", "recipients": "ops@example.com"}
    document = {**numbering("~/number", "~/t"), "schedule": {**HOURLY, "notify": notify}}
    [warning] = folder.save(mailpit.document(), document)["warnings"]
    assert "second run will be refused" in warning
    assert folder.item("number")["state"]["warnings"][0] in warning
    travel("01:00")
    finished_run(folder, "number", 1)
    travel("02:00")
    assert 'already a datasource "t"' in finished_run(folder, "number", 2)["error"]
    [mail] = wait_until(mailpit.messages)
    assert mail["Subject"] == f'The schedule of "{folder / "number"}" is failing'
    assert 'already a datasource "t"' in mail.get_body().get_content()
    assert trigger(folder, "number")["status"] == "on"


@pytest.mark.parametrize(
    ("name", "schedule", "field", "words"),
    [
        ("s", {"cron": "0 6 31 4 *"}, "schedule.cron", "can never fire"),
        ("s", {"cron": "0 6 * *"}, "schedule.cron", "five"),
        ("s", {**HOURLY, "zone": "UTC+2"}, "schedule.zone", "IANA"),
        ("s", {**HOURLY, "zon": "UTC"}, "schedule.zon", 'Did you mean "zone"'),
        ("s", {**HOURLY, "notify": {"connection": "~/db", "recipients": "a@b.c"}}, None, "smtp"),
        ("written", HOURLY, "schedule", "has no refresh"),
        ("db", HOURLY, "schedule", "unknown"),
    ],
)
def test_a_schedule_that_cannot_work_is_refused(folder, name, schedule, field, words):
    folder.save(writer("s", "SELECT 1", "t"), datasource("~/written"), connection("~/db"))
    body = folder.expand({"schedule": schedule})
    refusal = folder.client.refusal("PATCH", route(folder, name), body)
    assert refusal.status == 422 and words in refusal.detail and field in (None, refusal.field)


def test_the_api_says_a_cron_in_words_with_its_next_firings(admin):
    query = {
        "cron": "30 2 * * *",
        "zone": "Europe/Rome",
        "from": "2027-03-27T12:00:00Z",
        "count": 2,
    }
    preview = admin.get("/api/cron", **query)
    assert preview["next"] == ["2027-03-28T01:00:00Z", "2027-03-29T00:30:00Z"]
    assert preview["description"].startswith("At 02:30")


def test_an_apply_takes_over_a_schedule_only_once_its_owner_cannot_run_it(server, folder):
    owner = server.new_user({folder.path: "edit"})
    document = numbering("~/number", "~/a", overwrite=True) | {"schedule": {"cron": "0 6 29 2 *"}}
    folder.seen_by(owner).save(document)
    assert folder.save(document)["warnings"] == []
    assert trigger(folder, "number")["owner"] == owner.user["name"]

    server.admin.patch(f"/api/users/{owner.user['id']}", {"active": False})
    [warning] = folder.save(document)["warnings"]
    assert "is on again, as yours" in warning and "was deactivated" in warning
    assert trigger(folder, "number")["owner"] == "admin"
