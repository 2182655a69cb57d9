-- Format 1. Times are RFC 3339 text in UTC, which sorts. Columns declared JSON TEXT or BOOLEAN
-- are read as such. Ids that others may remember are AUTOINCREMENT, and so never used twice.

CREATE TABLE counters (
    name TEXT PRIMARY KEY,
    value INTEGER NOT NULL
);
INSERT INTO counters VALUES ('write_order', 0);

CREATE TABLE folders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    parent_id INTEGER REFERENCES folders,
    path TEXT NOT NULL UNIQUE
);
CREATE INDEX folders_by_parent ON folders (parent_id);
INSERT INTO folders VALUES (1, NULL, ''), (2, 1, 'Private'), (3, 2, 'Private/admin');

-- People

CREATE TABLE users (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    email TEXT,
    password_hash TEXT,
    admin BOOLEAN NOT NULL DEFAULT 0,
    can_script BOOLEAN NOT NULL DEFAULT 0,
    active BOOLEAN NOT NULL DEFAULT 1
);
INSERT INTO users (id, name, admin, can_script) VALUES (1, 'admin', 1, 1);

CREATE TABLE groups (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE
);

CREATE TABLE members (
    user_id INTEGER NOT NULL REFERENCES users,
    group_id INTEGER NOT NULL REFERENCES groups ON DELETE CASCADE,
    PRIMARY KEY (user_id, group_id)
);

CREATE TABLE grants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    folder_id INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE,
    user_id INTEGER REFERENCES users,
    group_id INTEGER REFERENCES groups ON DELETE CASCADE,
    right_name TEXT NOT NULL,
    CHECK ((user_id IS NULL) <> (group_id IS NULL)),
    UNIQUE (user_id, folder_id, right_name),
    UNIQUE (group_id, folder_id, right_name)
);
INSERT INTO grants (folder_id, user_id, right_name) VALUES (3, 1, 'manage');

CREATE TABLE tokens (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    purpose TEXT NOT NULL CHECK (purpose IN ('api', 'session', 'link')),
    hash TEXT NOT NULL UNIQUE,
    user_id INTEGER NOT NULL REFERENCES users,
    name TEXT,
    read_only BOOLEAN NOT NULL,
    created_at TEXT NOT NULL,
    expires_at TEXT NOT NULL,
    last_used_at TEXT
);

CREATE TABLE audit (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    user TEXT,
    action TEXT NOT NULL,
    target TEXT,
    item_id INTEGER,
    detail JSON TEXT
);
CREATE INDEX audit_by_item ON audit (item_id) WHERE item_id IS NOT NULL;
CREATE TRIGGER audit_is_not_changed BEFORE UPDATE ON audit
BEGIN
    SELECT RAISE(ABORT, 'the audit log is append-only');
END;
CREATE TRIGGER audit_is_not_shortened BEFORE DELETE ON audit
BEGIN
    SELECT RAISE(ABORT, 'the audit log is append-only');
END;

-- Items

CREATE TABLE items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    folder_id INTEGER NOT NULL REFERENCES folders,
    name TEXT NOT NULL,
    version INTEGER NOT NULL,
    document JSON TEXT NOT NULL, -- less its path and secrets, with ids for references
    bindings JSON TEXT NOT NULL, -- the ids of the tables that its SQL names
    published JSON TEXT,         -- while it is a draft, what runs: {"version", "document", "bindings"}
    created_at TEXT NOT NULL,
    updated_at TEXT NOT NULL,
    updated_by INTEGER NOT NULL REFERENCES users,
    UNIQUE (folder_id, name)
);
CREATE INDEX drafts ON items (id) WHERE document ->> 'draft';
CREATE INDEX items_in_order ON items (folder_id, name COLLATE NOCASE, id, kind);
CREATE INDEX items_by_name ON items (name COLLATE NOCASE);

CREATE VIEW placed_items AS
SELECT items.*, folders.path AS folder, ltrim(folders.path || '/' || items.name, '/') AS path
FROM items JOIN folders ON folders.id = items.folder_id;

-- What a search looks through: an item's path and descriptions, in one case.
CREATE TABLE item_words (
    item_id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    words TEXT NOT NULL
);
CREATE TRIGGER item_has_words AFTER UPDATE OF folder_id, name, document ON items
BEGIN
    INSERT OR REPLACE INTO item_words
    SELECT id, fold(placed_items.path || ' ' || coalesce(document ->> 'description', '') || coalesce(
        (SELECT group_concat(' ' || key || ' ' || value, '') FROM json_each(document, '$.fields')),
        ''))
    FROM placed_items WHERE id = new.id;
END;
CREATE TRIGGER folder_rewords_items AFTER UPDATE OF path ON folders
BEGIN
    UPDATE items SET folder_id = new.id WHERE folder_id = new.id;
END;

CREATE TABLE item_versions (
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    version INTEGER NOT NULL,
    path TEXT NOT NULL,
    document JSON TEXT NOT NULL,
    bindings JSON TEXT NOT NULL,
    saved_at TEXT NOT NULL,
    saved_by INTEGER NOT NULL REFERENCES users,
    PRIMARY KEY (item_id, version)
);

-- What a dangling reference once meant.
CREATE TABLE deleted_items (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL
);

-- What each item's published version refers to. A target that does not exist yet has only a path.
CREATE TABLE links (
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    role TEXT NOT NULL,
    target_id INTEGER,
    target_path TEXT
);
CREATE INDEX links_by_item ON links (item_id);
CREATE INDEX links_by_target ON links (target_id);
CREATE INDEX links_by_path ON links (target_path) WHERE target_path IS NOT NULL;

CREATE TABLE secrets (
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    field TEXT NOT NULL,
    sealed TEXT NOT NULL,
    PRIMARY KEY (item_id, field)
);

CREATE TABLE environments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    language TEXT NOT NULL,
    interpreter TEXT NOT NULL,
    time_limit INTEGER NOT NULL DEFAULT 600,
    memory_mb INTEGER NOT NULL DEFAULT 2048,
    processes INTEGER NOT NULL DEFAULT 64,
    network BOOLEAN NOT NULL DEFAULT 0
);
INSERT INTO environments (name, language, interpreter) VALUES ('python3', 'python', '/usr/bin/python3');

-- Data

CREATE TABLE snapshots (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    datasource_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    run_id INTEGER,
    rows INTEGER NOT NULL,
    columns JSON TEXT NOT NULL,
    sort_keys JSON TEXT NOT NULL,
    contract JSON TEXT, -- how it fared: {"passed", "warnings"}
    origin JSON TEXT,   -- the `source` that an import or a rebuild read it from
    created_at TEXT NOT NULL
);
CREATE INDEX snapshots_by_datasource ON snapshots (datasource_id, id);

CREATE TABLE snapshot_files (
    snapshot_id INTEGER NOT NULL REFERENCES snapshots ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name TEXT NOT NULL, -- in snapshots/, or with a key in cache/
    rows INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    key TEXT,           -- of its object, if it is in the bucket
    PRIMARY KEY (snapshot_id, position)
);
CREATE INDEX snapshot_files_by_name ON snapshot_files (name);
CREATE INDEX snapshot_files_by_key ON snapshot_files (key);

CREATE TABLE dropped_files (
    name TEXT PRIMARY KEY,
    dropped_at TEXT NOT NULL
);
CREATE TRIGGER snapshot_file_is_dropped AFTER DELETE ON snapshot_files
WHEN old.key IS NULL AND NOT EXISTS (SELECT 1 FROM snapshot_files WHERE name = old.name)
BEGIN
    INSERT OR REPLACE INTO dropped_files VALUES (old.name, strftime('%Y-%m-%dT%H:%M:%fZ'));
END;

-- The bucket that the settings name: one row, or none.
CREATE TABLE bucket (
    url TEXT NOT NULL,
    takes_writes BOOLEAN NOT NULL,
    owner TEXT,        -- what this data folder is known by there
    catalog_file TEXT, -- the file that `owner` was drawn for; a copy draws another
    seal TEXT,         -- what the last sweep left there
    next_seal TEXT,    -- what a sweep that has not ended may have left
    swept_at TEXT,     -- when the last one was tried
    is_untidy BOOLEAN, -- it left something for the next
    sweep_error TEXT
);

CREATE TABLE dropped_objects (
    key TEXT PRIMARY KEY,
    name TEXT, -- NULL: no snapshot ever listed it
    dropped_at TEXT NOT NULL
);
CREATE TRIGGER snapshot_object_is_dropped AFTER DELETE ON snapshot_files
WHEN old.key IS NOT NULL AND NOT EXISTS (SELECT 1 FROM snapshot_files WHERE key = old.key)
BEGIN
    INSERT OR REPLACE INTO dropped_objects
    VALUES (old.key, old.name, strftime('%Y-%m-%dT%H:%M:%fZ'));
END;
CREATE TRIGGER snapshot_file_is_moved AFTER UPDATE OF key ON snapshot_files
BEGIN
    INSERT OR REPLACE INTO dropped_files
    SELECT old.name, strftime('%Y-%m-%dT%H:%M:%fZ') WHERE old.key IS NULL;
    INSERT OR REPLACE INTO dropped_objects
    SELECT old.key, old.name, strftime('%Y-%m-%dT%H:%M:%fZ') WHERE old.key IS NOT NULL;
END;

-- A datasource's pointer. It has none until it is first written, or made as a placeholder.
CREATE TABLE pointers (
    datasource_id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    snapshot_id INTEGER REFERENCES snapshots, -- NULL: it only stands in for a writer's first run
    write_order INTEGER NOT NULL,
    writer_id INTEGER
);
CREATE INDEX pointers_by_snapshot ON pointers (snapshot_id);

-- Runs

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    item_id INTEGER, -- NULL until an upload has made its datasource
    item_kind TEXT NOT NULL,
    item_path TEXT NOT NULL,
    item_version INTEGER,
    user_id INTEGER NOT NULL REFERENCES users,
    trigger TEXT NOT NULL,
    status TEXT NOT NULL,
    dry_run BOOLEAN NOT NULL,
    exclusive BOOLEAN NOT NULL, -- no other such run of the item may overlap it
    params JSON TEXT NOT NULL,
    as_of TEXT,
    plan JSON TEXT,           -- kept until the run ends
    needs JSON TEXT NOT NULL, -- what one must be able to read to see its values
    engine JSON TEXT,
    inputs JSON TEXT NOT NULL DEFAULT '[]',
    outputs JSON TEXT NOT NULL,
    warnings JSON TEXT NOT NULL,
    failure JSON TEXT,
    steps JSON TEXT,    -- only a group's run, which takes no worker: [[{"item", "run_id"}]]
    trigger_id INTEGER, -- the item whose schedule launched it, or the automation
    created_at TEXT NOT NULL,
    started_at TEXT,
    resume_at TEXT, -- of a script that waits
    finished_at TEXT
);
CREATE INDEX runs_by_item ON runs (item_id, id);
CREATE INDEX runs_by_status ON runs (status, id);
CREATE INDEX runs_by_item_status ON runs (item_id, status, id);
CREATE INDEX runs_by_end ON runs (finished_at);
CREATE INDEX runs_under_way ON runs (item_id) WHERE finished_at IS NULL;
CREATE INDEX runs_by_trigger ON runs (trigger_id, created_at) WHERE trigger_id IS NOT NULL;

-- How many runs there are of each sort, so that a list need not count them. The item 0 stands for
-- NULL, and -1 for all together.
CREATE TABLE run_counts (
    item_id INTEGER NOT NULL,
    item_path TEXT NOT NULL,
    status TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (item_id, item_path, status)
) WITHOUT ROWID;
CREATE VIEW run_tally AS SELECT * FROM run_counts;
CREATE TRIGGER run_tally_adds INSTEAD OF INSERT ON run_tally
BEGIN
    INSERT INTO run_counts
    VALUES (coalesce(new.item_id, 0), new.item_path, new.status, new.count),
        (-1, '', new.status, new.count)
    ON CONFLICT (item_id, item_path, status) DO UPDATE SET count = count + excluded.count;
    DELETE FROM run_counts WHERE item_id = coalesce(new.item_id, 0) AND count = 0;
END;
CREATE TRIGGER run_is_counted AFTER INSERT ON runs
BEGIN
    INSERT INTO run_tally VALUES (new.item_id, new.item_path, new.status, 1);
END;
CREATE TRIGGER run_is_recounted AFTER UPDATE OF item_id, item_path, status ON runs
BEGIN
    INSERT INTO run_tally VALUES (old.item_id, old.item_path, old.status, -1),
        (new.item_id, new.item_path, new.status, 1);
END;
CREATE TRIGGER run_is_discounted AFTER DELETE ON runs
BEGIN
    INSERT INTO run_tally VALUES (old.item_id, old.item_path, old.status, -1);
END;

CREATE TABLE run_logs (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL, -- the bytes of the log up to the end of this text
    text TEXT NOT NULL,
    PRIMARY KEY (run_id, position)
);

CREATE TABLE idempotency_keys (
    datasource_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    key TEXT NOT NULL,
    body_hash TEXT NOT NULL,
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    PRIMARY KEY (datasource_id, key)
);
CREATE INDEX idempotency_keys_by_run ON idempotency_keys (run_id);

-- Freshness

-- The snapshots that a snapshot was made from. 0 is an input that had none.
CREATE TABLE snapshot_inputs (
    snapshot_id INTEGER NOT NULL REFERENCES snapshots ON DELETE CASCADE,
    input_id INTEGER NOT NULL,
    input_snapshot_id INTEGER NOT NULL,
    PRIMARY KEY (snapshot_id, input_id)
);
CREATE INDEX snapshot_inputs_by_input ON snapshot_inputs (input_id);
CREATE TRIGGER snapshot_has_inputs AFTER INSERT ON snapshots
BEGIN
    INSERT OR IGNORE INTO snapshot_inputs
    SELECT new.id, value ->> 'datasource', value ->> 'snapshot' FROM runs, json_each(inputs)
    WHERE runs.id = new.run_id AND value ->> 'datasource' <> new.datasource_id;
    INSERT OR IGNORE INTO snapshot_inputs
    SELECT new.id, value, 0 FROM runs, json_each(needs, '$.datasources')
    WHERE runs.id = new.run_id AND item_id = new.datasource_id AND value <> new.datasource_id;
END;

-- What each datasource's current data was made from. A run's own write is no move.
CREATE VIEW current_inputs AS
SELECT own.datasource_id, input_id,
    input.id <> input_snapshot_id AND input.run_id IS NOT made.run_id AS has_moved
FROM pointers AS own
JOIN snapshots AS made ON made.id = own.snapshot_id
JOIN snapshot_inputs ON snapshot_inputs.snapshot_id = own.snapshot_id
JOIN pointers AS theirs ON theirs.datasource_id = input_id
JOIN snapshots AS input ON input.id = theirs.snapshot_id;

-- Whether a datasource's data was made from other snapshots, or by another query, than today's.
CREATE VIEW freshness AS
SELECT pointers.datasource_id,
    EXISTS (SELECT 1 FROM current_inputs
            WHERE current_inputs.datasource_id = pointers.datasource_id AND has_moved) AS has_moved,
    document ->> '$.source.type' = 'derived'
        AND origin ->> 'sql' IS NOT document ->> '$.source.sql' AS is_edited
FROM pointers
JOIN snapshots ON snapshots.id = snapshot_id
JOIN items ON items.id = pointers.datasource_id;

-- Automation

-- What has happened, and src/server/automation has not answered yet.
CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    type TEXT NOT NULL CHECK (type IN ('snapshot', 'run', 'save')),
    item_id INTEGER,
    run_id INTEGER,
    detail JSON TEXT
);
CREATE TRIGGER pointer_is_a_change AFTER INSERT ON pointers
WHEN new.snapshot_id IS NOT NULL
BEGIN
    INSERT INTO changes (type, item_id, run_id) VALUES ('snapshot', new.datasource_id,
        (SELECT runs.id FROM snapshots JOIN runs ON runs.id = run_id
         WHERE snapshots.id = new.snapshot_id AND finished_at IS NULL));
END;
CREATE TRIGGER status_is_a_change AFTER UPDATE OF status ON runs
WHEN new.status NOT IN ('PENDING', 'STARTED') OR new.steps IS NOT NULL
BEGIN
    INSERT INTO changes (type, item_id, run_id) VALUES ('run', new.item_id, new.id);
END;

-- The derived datasources and the automations that a datasource's new snapshot sets off.
CREATE VIEW followers AS
SELECT target_id AS datasource_id, item_id AS follower_id, kind AS follower_kind
FROM links CROSS JOIN items ON items.id = item_id
WHERE role = 'reads' AND kind IN ('datasource', 'automation');

-- How each schedule and automation stands. What it does is in its item's document.
CREATE TABLE triggers (
    item_id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    owner_id INTEGER NOT NULL REFERENCES users,
    off_reason TEXT,    -- why it switched itself off
    off_detail TEXT,    -- the rest of that, which may name what only the owner can view
    settled_until TEXT, -- no slot up to this instant is owed
    next_at TEXT,       -- the first slot after that; NULL while it is paused or off
    last_slot TEXT,
    last_skipped TEXT,
    held_until TEXT,
    failing BOOLEAN NOT NULL DEFAULT 0,
    notice_error TEXT
);
CREATE INDEX triggers_by_slot ON triggers (next_at) WHERE next_at IS NOT NULL;
CREATE INDEX triggers_by_hold ON triggers (held_until) WHERE held_until IS NOT NULL;

-- The rebuilds and automations' runs that are owed: a row for each reason.
CREATE TABLE debts (
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    input_id INTEGER, -- the datasource that changed
    run_id INTEGER,   -- the run that changed it
    is_forced BOOLEAN NOT NULL DEFAULT 0 -- it is owed even if no input has moved
);
CREATE INDEX debts_by_item ON debts (item_id);

-- The debts that are not held, with the status of a run of an automation's item that is in the way.
-- A group's counts as STEPPING. The later in the alphabet, the longer it may take.
CREATE VIEW open_debts AS
SELECT debts.*,
    (SELECT max(iif(steps IS NULL, status, 'STEPPING'))
     FROM links CROSS JOIN runs INDEXED BY runs_under_way ON runs.item_id = target_id
     WHERE links.item_id = debts.item_id AND role = 'runs' AND finished_at IS NULL AND NOT dry_run)
    AS behind
FROM debts LEFT JOIN triggers USING (item_id) WHERE held_until IS NULL;

-- Which runs set a run off. A group's run is the cause of its cells.
CREATE TABLE run_causes (
    cause_id INTEGER NOT NULL,
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    PRIMARY KEY (cause_id, run_id)
);
CREATE INDEX run_causes_by_run ON run_causes (run_id);

-- Mail about a trigger, until it is sent.
CREATE TABLE notices (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    subject TEXT NOT NULL,
    body TEXT NOT NULL
);
