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
  /** Present when the outputs can be made ahead of time, in another folder. */
  reuse?: Reuse;
}

/** The install scripts that were held back when an install was made ahead of time. */
export interface HeldScripts {
  /** The names of the dependencies that have some. */
  dependencies: string[];
  /** Whether the project or one of its workspace members has some. */
  project: boolean;
}

export interface Reuse {
  /** Installs without running any lifecycle script. */
  prepare: CommandLine;
  /** Git globs, from the checkout's root, for the files that determine the outputs. */
  inputs: string[];
  /** The programs whose versions determine the outputs. */
  programs: string[];
  /** The commands that run the held scripts at the final path; `undefined` if none can. */
  refresh(held: HeldScripts): CommandLine[] | undefined;
  /** The text files in which the checkout's path may stand, and can be replaced. */
  pathsIn?: RegExp;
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
