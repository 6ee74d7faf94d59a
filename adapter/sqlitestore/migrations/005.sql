-- What runs are about, and how they fail.
ALTER TABLE runs ADD COLUMN title TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN failed_action TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN cause TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN attention INTEGER NOT NULL DEFAULT 0;
CREATE INDEX runs_that_fail ON runs (pk, failed_action, cause, status, name, root, created) WHERE cause <> '';
CREATE INDEX runs_that_need_attention ON runs (pk) WHERE attention;

-- The text by which a run is found, folded. Its rowid is runs.pk.
CREATE VIRTUAL TABLE texts USING fts5 (text, tokenize = 'trigram case_sensitive 1', detail = none, columnsize = 0);

-- The runs up to this pk were stored without any of that. A search first reads their journals.
CREATE TABLE unsearched (pk INTEGER NOT NULL) STRICT;
INSERT INTO unsearched SELECT coalesce(max(pk), 0) FROM runs;
