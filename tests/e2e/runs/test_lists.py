"""The list of runs takes its totals from counts that the catalog keeps."""

import itertools

from support.documents import datasource, script


def test_every_filter_and_page_agrees_with_the_runs_themselves(start_server):
    server = start_server()
    admin = server.admin
    open_folder, closed_folder = server.new_folder(), server.new_folder()
    member = server.new_user({open_folder.path: "view"})
    sql = "SELECT CASE WHEN $fails THEN error('no') ELSE 1 END AS n"
    ids, items = [], []
    for folder, name in itertools.product([open_folder, closed_folder], ["stays", "moves", "goes"]):
        folder.save(script(f"~/{name}", sql, target=f"~/{name} rows", params={"fails": False}))
        items.append(folder.item(name)["id"])
        ids.append(folder.run(name)["id"])
    for folder, name in itertools.product([open_folder, closed_folder], ["moves", "goes"]):
        ids.append(folder.run(name, "FAILURE", params={"fails": True})["id"])
    admin.cli("mv", open_folder / "moves", closed_folder / "came")
    admin.cli("mv", closed_folder / "moves", open_folder / "came")
    ids.append(open_folder.run("came")["id"])
    for folder in open_folder, closed_folder:
        admin.delete(f"/api/items/{folder.item('goes')['id']}")

    for client, count in (admin, 11), (member, 6):
        answers = [client.request("GET", f"/api/runs/{id}") for id in reversed(ids)]
        visible = [answer.json for answer in answers if answer.status == 200]
        assert len(visible) == count
        for item, status in itertools.product([0, *items], ["", "FAILURE", "active,SUCCESS"]):
            query = {name: value for name, value in [("item", item), ("status", status)] if value}
            wanted = [
                run
                for run in visible
                if item in (0, run["item"]["id"]) and run["status"] in (status or run["status"])
            ]
            assert client.get("/api/runs", **query) == {"items": wanted, "total": len(wanted)}
            page = client.get("/api/runs", offset=1, limit=2, **query)
            assert page == {"items": wanted[1:3], "total": len(wanted)}


def test_an_automation_lists_the_runs_that_it_started(server, folder):
    other = server.new_folder()
    automation = {"kind": "automation", "path": other / "a", "watch": "~/t", "run": "~/s"}
    folder.save(datasource("~/t"), script("~/s", "SELECT 1 AS n", target="~/u"), automation)
    folder.cli("push", "~/t", "-", stdin='[{"n": 1}]')
    folder.run("s")
    listed = other.cli("runs", "~/a", "--json").json
    assert [(run["item"]["path"], run["trigger"]) for run in listed["items"]] == [
        (folder / "s", "automation")
    ]
    assert listed["total"] == 1
    for seen in folder, other:
        viewer = server.new_user({seen.path: "view"})
        assert viewer.get("/api/runs", item=other.item("a")["id"])["total"] == 0
