-- Events that have been acknowledged, and that their run's journal may not have yet.
CREATE TABLE posted (
    pk    INTEGER PRIMARY KEY AUTOINCREMENT, -- in the order of arrival, and never used again
    run   TEXT NOT NULL, -- runs.id
    id    TEXT NOT NULL,
    event TEXT NOT NULL, -- JSON
    UNIQUE (run, id)
) STRICT;

-- The child of a sub-goal has the id of its ancestor that is no child. It is not counted.
ALTER TABLE runs ADD COLUMN root TEXT NOT NULL DEFAULT '';
CREATE INDEX runs_by_root ON runs (root) WHERE root <> '';

DROP TRIGGER count_new_run;
CREATE TRIGGER count_new_run AFTER INSERT ON runs WHEN new.root = '' BEGIN
    INSERT INTO counts VALUES (new.status, 1) ON CONFLICT DO UPDATE SET runs = runs + 1;
END;

DROP TRIGGER count_changed_run;
CREATE TRIGGER count_changed_run AFTER UPDATE OF status ON runs WHEN new.status <> old.status AND new.root = '' BEGIN
    UPDATE counts SET runs = runs - 1 WHERE status = old.status;
    INSERT INTO counts VALUES (new.status, 1) ON CONFLICT DO UPDATE SET runs = runs + 1;
END;

DROP TRIGGER count_deleted_run;
CREATE TRIGGER count_deleted_run AFTER DELETE ON runs WHEN old.root = '' BEGIN
    UPDATE counts SET runs = runs - 1 WHERE status = old.status;
END;
