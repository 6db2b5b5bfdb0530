import { join } from "node:path";
import type { Environment } from "../../context.ts";
import { unlessMissing } from "../../system/files.ts";
import type { CommandLine } from "../../system/process.ts";

/** A folder of a checkout, as an installer looks at it. */
export class Folder {
  constructor(readonly path: string) {}

  has(...names: string[]): boolean {
    return names.some((name) => unlessMissing(() => Deno.statSync(join(this.path, name))));
  }

  /** A file's text; "" if it is missing. */
  read(name: string): string {
    const bytes = unlessMissing(() => Deno.readFileSync(join(this.path, name)));
    return new TextDecoder().decode(bytes);
  }
}

export interface Install {
  command: CommandLine;
  env?: Environment;
  /** Files that the program may write although it was told not to. They are put back. */
  keep: string[];
  /** What it writes in the folder. */
  outputs: string[];
}

export interface Installer {
  name: string;
  /** Only the first installer of each ecosystem that recognises a folder runs. */
  ecosystem: string;
  /** How to install in this folder, if it is this installer's. */
  detect(folder: Folder): Install | undefined;
  /** Whether the folder installs for the projects below it. */
  isWorkspace(folder: Folder): boolean;
}
