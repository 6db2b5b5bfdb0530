import type { Installer } from "./installer.ts";
import { readPackageJson } from "./package_json.ts";

export const deno: Installer = {
  name: "deno",
  ecosystem: "javascript",
  isWorkspace: (folder) =>
    /"workspace"\s*:/.test(folder.read("deno.json") + folder.read("deno.jsonc")),
  detect(folder) {
    if (!folder.has("deno.lock", "deno.json", "deno.jsonc")) return;
    if (folder.has("package-lock.json") || readPackageJson(folder).packageManager) return;
    return {
      command: ["deno", "install", folder.has("deno.lock") ? "--frozen" : "--no-lock"],
      keep: ["deno.lock"],
      outputs: ["node_modules"],
    };
  },
};
