import { join, relative, resolve } from "node:path";
import { type Repository, STATE_FOLDER } from "../git/repository.ts";
import { makePrivateFolder, readJson, writeJson } from "../system/files.ts";
import { newId } from "../system/text.ts";
import { statePath } from "../workspace.ts";

interface Identity {
  id: string;
  /** Where the repository was when this was written. */
  commonDir: string;
  /** Where it was before each move. */
  formerDirs?: string[];
}

/** The repository's id, made on first use. A moved repository keeps it; a copy gets its own. */
export function identifyRepository(repository: Repository): string {
  const { commonDir } = repository;
  const known = readIdentity(commonDir);
  if (known?.commonDir === commonDir) return known.id;

  makePrivateFolder(statePath({ repository }));
  using turn = Deno.openSync(statePath({ repository }));
  turn.lockSync(true);
  const found = readIdentity(commonDir);
  if (found?.commonDir === commonDir) return found.id;
  const moved = found && readIdentity(found.commonDir)?.commonDir !== found.commonDir;
  const relinked = found && !moved && Deno.realPathSync(found.commonDir) === commonDir;
  const identity: Identity = found && (moved || relinked)
    ? { id: found.id, commonDir, formerDirs: [found.commonDir, ...found.formerDirs ?? []] }
    : { id: newId(), commonDir };
  writeJson(identityPath(commonDir), identity);
  return identity.id;
}

/** Where a path would be now, had it moved along with the repository. */
export function movedAlong({ commonDir }: Repository, path: string): string[] {
  return (readIdentity(commonDir)?.formerDirs ?? [])
    .map((former) => resolve(commonDir, relative(former, path)));
}

/** The id of the repository at a path, if wt has been used in it. */
export function repositoryIdAt(commonDir: string): string | undefined {
  return readIdentity(commonDir)?.id;
}

function identityPath(commonDir: string): string {
  return join(commonDir, STATE_FOLDER, "repository.json");
}

function readIdentity(commonDir: string): Identity | undefined {
  return readJson<Identity>(identityPath(commonDir));
}
