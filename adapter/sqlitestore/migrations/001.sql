-- Times are nanoseconds since 1970.

CREATE TABLE runs (
    pk       INTEGER PRIMARY KEY, -- in the order of creation
    id       TEXT NOT NULL UNIQUE,
    name     TEXT NOT NULL,
    source   TEXT NOT NULL,
    status   TEXT NOT NULL,
    reason   TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    replans  INTEGER NOT NULL,
    entries  INTEGER NOT NULL, -- how many there must be, so that a journal cannot lose its end unnoticed
    created  INTEGER NOT NULL,
    updated  INTEGER NOT NULL
) STRICT;

CREATE INDEX runs_by_status ON runs (status);
CREATE INDEX runs_by_name ON runs (name, status);

-- How many runs have each status.
CREATE TABLE counts (
    status TEXT PRIMARY KEY,
    runs   INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TRIGGER count_new_run AFTER INSERT ON runs BEGIN
    INSERT INTO counts VALUES (new.status, 1) ON CONFLICT DO UPDATE SET runs = runs + 1;
END;

CREATE TRIGGER count_changed_run AFTER UPDATE OF status ON runs WHEN new.status <> old.status BEGIN
    UPDATE counts SET runs = runs - 1 WHERE status = old.status;
    INSERT INTO counts VALUES (new.status, 1) ON CONFLICT DO UPDATE SET runs = runs + 1;
END;

CREATE TRIGGER count_deleted_run AFTER DELETE ON runs BEGIN
    UPDATE counts SET runs = runs - 1 WHERE status = old.status;
END;

CREATE TABLE entries (
    run   INTEGER NOT NULL, -- runs.pk
    seq   INTEGER NOT NULL,
    entry TEXT NOT NULL, -- JSON
    PRIMARY KEY (run, seq)
) STRICT, WITHOUT ROWID;

-- A row outlasts its lease, with no owner, for as long as its signal stands.
CREATE TABLE leases (
    kind   TEXT NOT NULL, -- 'run' or 'saga'
    id     TEXT NOT NULL,
    owner  TEXT NOT NULL, -- the name of the holder's lock file
    token  TEXT NOT NULL, -- new for each lease; every write is checked against it
    signal INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (kind, id)
) STRICT, WITHOUT ROWID;

CREATE INDEX leases_with_a_signal ON leases (owner) WHERE signal > 0;

CREATE TABLE saga_steps (
    saga TEXT NOT NULL,
    id   INTEGER NOT NULL,
    step TEXT NOT NULL, -- JSON
    PRIMARY KEY (saga, id)
) STRICT, WITHOUT ROWID;
