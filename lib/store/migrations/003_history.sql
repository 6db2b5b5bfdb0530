CREATE TABLE events (
  id INTEGER PRIMARY KEY,
  repositoryId TEXT NOT NULL,
  time INTEGER NOT NULL,
  kind TEXT NOT NULL,
  worktreeId TEXT,
  worktree TEXT,
  branch TEXT,
  oldOid TEXT,
  newOid TEXT,
  detail TEXT NOT NULL
) STRICT;
