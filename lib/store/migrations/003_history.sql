CREATE TABLE events (
  id INTEGER PRIMARY KEY,
  repositoryId TEXT NOT NULL,
  time INTEGER NOT NULL,
  kind TEXT NOT NULL,
  -- A record's id, or "git:" and the private git directory's name for a checkout without one.
  worktreeId TEXT,
  worktree TEXT,
  branch TEXT,
  oldOid TEXT,
  newOid TEXT,
  detail TEXT NOT NULL
) STRICT;
CREATE INDEX eventsByTime ON events (repositoryId, time);
CREATE INDEX eventsByKind ON events (repositoryId, kind, time);
CREATE INDEX eventsByWorktree ON events (repositoryId, worktreeId, time, id, kind);
CREATE INDEX eventsByBranch ON events (repositoryId, branch, time, id, kind);

-- The rest is what this database last knew of git. It changes together with the events.
CREATE TABLE historyCursors (
  repositoryId TEXT PRIMARY KEY,
  since INTEGER NOT NULL,
  offsets TEXT NOT NULL,
  upstreamSettings TEXT NOT NULL,
  branchCount INTEGER NOT NULL
) STRICT;

CREATE TABLE knownBranches (
  repositoryId TEXT NOT NULL,
  name TEXT NOT NULL,
  oid TEXT NOT NULL,
  upstream TEXT,
  upstreamOid TEXT,
  worktreeId TEXT,
  PRIMARY KEY (repositoryId, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX knownBranchesByUpstream ON knownBranches (repositoryId, upstream)
  WHERE upstream IS NOT NULL;

CREATE TABLE knownHeads (
  repositoryId TEXT NOT NULL,
  checkout TEXT NOT NULL,
  branch TEXT,
  oid TEXT,
  reported INTEGER NOT NULL,
  PRIMARY KEY (repositoryId, checkout)
) STRICT, WITHOUT ROWID;

CREATE TABLE knownRenames (
  repositoryId TEXT NOT NULL,
  entry TEXT NOT NULL,
  PRIMARY KEY (repositoryId, entry)
) STRICT, WITHOUT ROWID;
