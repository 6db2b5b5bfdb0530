CREATE TABLE agentRuns (
  id TEXT PRIMARY KEY,
  repositoryId TEXT NOT NULL,
  checkout TEXT NOT NULL,
  agent TEXT NOT NULL,
  pane TEXT NOT NULL,
  log TEXT,
  startedAt INTEGER NOT NULL,
  exitCode INTEGER
) STRICT;
CREATE INDEX agentRunsByCheckout ON agentRuns (repositoryId, checkout);

CREATE TABLE racers (
  worktreeId TEXT PRIMARY KEY,
  repositoryId TEXT NOT NULL,
  raceId TEXT NOT NULL,
  agent TEXT
) STRICT;
CREATE INDEX racersByRepository ON racers (repositoryId, raceId);

CREATE TABLE namings (
  worktreeId TEXT PRIMARY KEY,
  repositoryId TEXT NOT NULL,
  requestId TEXT NOT NULL,
  provider TEXT NOT NULL,
  branch TEXT NOT NULL,
  prefix TEXT NOT NULL,
  status TEXT NOT NULL,
  attempts INTEGER NOT NULL,
  suggestion TEXT NOT NULL,
  reason TEXT
) STRICT;
CREATE INDEX namingsByRepository ON namings (repositoryId, requestId);
