-- The first release reads only format 1, and would misread the runs that this one writes.

-- From here on PRAGMA user_version is the least version that may open the file, and this is how many migrations it has
-- had. A migration that older processes can live with raises only this one.
CREATE TABLE migrated (version INTEGER NOT NULL) STRICT;
INSERT INTO migrated VALUES (2);

-- The least format of journals that can read the run.
ALTER TABLE runs ADD COLUMN format INTEGER NOT NULL DEFAULT 1;

-- From when the run has work to do: 0 for never, and 1 for since it was created, whatever the clock says now. Only its
-- journal says whether a paused run has any, so a worker looks at each.
ALTER TABLE runs ADD COLUMN due INTEGER NOT NULL DEFAULT 0;
UPDATE runs SET due = 1 WHERE status IN ('pending', 'running', 'paused');

-- A process of the first release that has the file open goes on writing to it, and knows nothing of due. Each of its
-- writes sets status. Any later release raises due_writes whenever it sets status, so the triggers can tell them apart.
ALTER TABLE runs ADD COLUMN due_writes INTEGER NOT NULL DEFAULT 0;

CREATE TRIGGER set_due_of_new_run AFTER INSERT ON runs WHEN new.due_writes = 0 BEGIN
    UPDATE runs SET due = new.status IN ('pending', 'running', 'paused') WHERE pk = new.pk;
END;

CREATE TRIGGER set_due_of_changed_run AFTER UPDATE OF status ON runs WHEN new.due_writes = old.due_writes BEGIN
    UPDATE runs SET due = new.status IN ('pending', 'running', 'paused') WHERE pk = new.pk;
END;

CREATE INDEX runs_by_due ON runs (due) WHERE due > 0;
CREATE INDEX parked_runs_by_update ON runs (updated) WHERE due > updated;

PRAGMA user_version = 2;
