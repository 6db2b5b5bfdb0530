import type { Installer } from "./installer.ts";

export const go: Installer = {
  name: "go",
  ecosystem: "go",
  isWorkspace: (folder) => folder.has("go.work"),
  detect(folder) {
    if (!folder.has("go.mod", "go.work") || folder.has("vendor/modules.txt")) return;
    const keep = ["go.mod", "go.sum", "go.work", "go.work.sum"];
    return { command: ["go", "mod", "download"], keep, outputs: [] };
  },
};
