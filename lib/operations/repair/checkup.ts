import type { Context } from "../../context.ts";
import { findDamage, replaceDamaged } from "../../store/maintenance.ts";
import { sweepScratchFolders } from "../../system/scratch_folder.ts";
import type { Workspace } from "../../workspace.ts";
import { inEveryRepository, openIfRepository } from "../every_repository.ts";
import { type Finding, mendRepository, type Treatment, verifyRepository } from "./verify.ts";

export interface CheckupOptions {
  /** Every known repository, which is also what happens outside one. */
  all?: boolean;
}

/** Checks the database and the repository at the context's folder. It mends nothing. */
export async function verify(context: Context, options: CheckupOptions = {}): Promise<Finding[]> {
  const damage = findDamage(context.databasePath);
  if (damage) return [damageFinding(context, `It is damaged: ${damage}.`)];
  return (await visit(context, options, verifyRepository)).flat();
}

/** Mends what `verify` finds, where that loses nothing. */
export async function doctor(context: Context, options: CheckupOptions = {}): Promise<Treatment> {
  const aside = findDamage(context.databasePath) && replaceDamaged(context.databasePath);
  const rebuilt = aside ? [damageFinding(context, `It was damaged, and is kept as ${aside}.`)] : [];
  await sweepScratchFolders();
  const treatments = await visit(context, options, mendRepository);
  return {
    mended: [...rebuilt, ...treatments.flatMap(({ mended }) => mended)],
    remaining: treatments.flatMap(({ remaining }) => remaining),
  };
}

function damageFinding({ databasePath: subject }: Context, message: string): Finding {
  return { code: "database_corrupt", subject, message, mendable: true, hint: "Run `wt doctor`." };
}

async function visit<T>(
  context: Context,
  { all }: CheckupOptions,
  look: (ws: Workspace) => Promise<T>,
): Promise<T[]> {
  const options = { upkeep: false };
  using ws = await openIfRepository(context, options);
  return ws && !all ? [await look(ws)] : await inEveryRepository(context, look, options);
}
