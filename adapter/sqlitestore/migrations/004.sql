-- The limits and the circuit breaker of each group, which all runs share.
CREATE TABLE groups (
    name  TEXT PRIMARY KEY,
    state TEXT NOT NULL -- JSON
) STRICT;
