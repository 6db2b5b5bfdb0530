CREATE TABLE retirements (
  id TEXT PRIMARY KEY,
  repositoryId TEXT NOT NULL,
  worktreeId TEXT NOT NULL,
  retiredAt INTEGER NOT NULL,
  record TEXT NOT NULL
) STRICT;
CREATE INDEX retirementsByWorktree ON retirements (worktreeId);

CREATE TRIGGER retirementsAreImmutable BEFORE UPDATE ON retirements
BEGIN
  SELECT RAISE(ABORT, 'a retirement cannot be changed');
END;

CREATE TABLE savedContents (
  sha256 TEXT PRIMARY KEY,
  bytes BLOB NOT NULL
) STRICT;

CREATE TABLE retirementContents (
  retirementId TEXT NOT NULL,
  sha256 TEXT NOT NULL,
  PRIMARY KEY (retirementId, sha256)
) STRICT;

CREATE TABLE storageBudget (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  bytes INTEGER NOT NULL
) STRICT;

CREATE TABLE landedVerdicts (
  worktreeId TEXT PRIMARY KEY,
  tip TEXT NOT NULL,
  target TEXT NOT NULL,
  landed INTEGER NOT NULL
) STRICT;
