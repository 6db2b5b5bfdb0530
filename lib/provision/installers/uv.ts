import type { Installer } from "./installer.ts";

export const uv: Installer = {
  name: "uv",
  ecosystem: "python",
  isWorkspace: (folder) => /^\s*\[tool\.uv\.workspace\]/m.test(folder.read("pyproject.toml")),
  detect(folder) {
    const locked = folder.has("uv.lock");
    const configured = /^\s*\[+tool\.uv[\].]/m.test(folder.read("pyproject.toml"));
    if (!folder.has("pyproject.toml") || !(locked || configured)) return;
    // On Linux uv hard-links to its cache, so one task's edit would reach every other.
    const links = Deno.build.os === "linux" ? ["--link-mode=copy"] : [];
    return {
      command: ["uv", "sync", ...locked ? ["--frozen"] : [], ...links],
      keep: ["uv.lock"],
      outputs: [".venv"],
    };
  },
};
