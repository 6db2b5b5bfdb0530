import type { Installer } from "./installer.ts";

export const cargo: Installer = {
  name: "cargo",
  ecosystem: "rust",
  isWorkspace: (folder) => /^\s*\[workspace[\].]/m.test(folder.read("Cargo.toml")),
  detect(folder) {
    if (!folder.has("Cargo.toml")) return;
    const flags = folder.has("Cargo.lock") ? ["--locked"] : [];
    return { command: ["cargo", "fetch", ...flags], keep: ["Cargo.lock"], outputs: [] };
  },
};
