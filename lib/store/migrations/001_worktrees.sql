CREATE TABLE repositories (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  commonDir TEXT NOT NULL,
  "primary" TEXT
) STRICT;

CREATE TABLE worktrees (
  id TEXT PRIMARY KEY,
  repositoryId TEXT NOT NULL,
  name TEXT NOT NULL,
  path TEXT NOT NULL,
  gitDirName TEXT NOT NULL,
  project TEXT NOT NULL,
  branch TEXT,
  createdBranch INTEGER NOT NULL,
  baseRef TEXT,
  baseOid TEXT NOT NULL,
  task TEXT NOT NULL,
  title TEXT,
  lifecycle TEXT NOT NULL,
  setup TEXT NOT NULL,
  setupRan INTEGER NOT NULL,
  delivery TEXT NOT NULL,
  "foreign" INTEGER NOT NULL,
  pinned INTEGER NOT NULL,
  ports TEXT NOT NULL,
  createdAt INTEGER NOT NULL,
  revision INTEGER NOT NULL
) STRICT;
CREATE INDEX worktreesByRepository ON worktrees (repositoryId, lifecycle);

CREATE TABLE conversations (
  id TEXT PRIMARY KEY,
  repositoryId TEXT NOT NULL,
  worktreeId TEXT,
  checkoutPath TEXT NOT NULL,
  request TEXT NOT NULL,
  title TEXT,
  agent TEXT,
  archived INTEGER NOT NULL,
  pinned INTEGER NOT NULL,
  createdAt INTEGER NOT NULL
) STRICT;
CREATE INDEX conversationsByCheckout ON conversations (repositoryId, worktreeId);

CREATE TABLE trust (
  repositoryId TEXT NOT NULL,
  project TEXT NOT NULL,
  commands TEXT NOT NULL,
  PRIMARY KEY (repositoryId, project)
) STRICT;

CREATE TABLE deliveredCommits (
  repositoryId TEXT NOT NULL,
  authorship TEXT NOT NULL,
  PRIMARY KEY (repositoryId, authorship)
) STRICT;
