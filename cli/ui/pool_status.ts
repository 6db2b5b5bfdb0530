import { shortOid } from "../../lib/git/refs.ts";
import type { PoolStatus } from "../../lib/operations/pool/manage.ts";
import { formatBytes, formatSpan, plural } from "../../lib/system/text.ts";
import { layoutTable } from "./table.ts";
import type { Terminal } from "./terminal.ts";

export async function printPoolStatus(ui: Terminal, status: PoolStatus): Promise<void> {
  if (ui.json) return ui.printJson(status);
  const { spares, size, cache, filling } = status;
  const ready = spares.filter(({ state }) => state === "ready").length;
  ui.print(
    `${plural(ready, "spare")} ready; pool.spares is ${size}${filling ? "; filling now" : ""}`,
  );
  const table = await layoutTable<PoolStatus["spares"][number]>(
    [
      { title: "STATE", cell: ({ state }) => state },
      { title: "PROJECT", cell: ({ project }) => project, shrinkTo: 12 },
      { title: "COMMIT", cell: ({ commit }) => shortOid(commit) },
      { title: "INSTALLED", cell: ({ installed }) => installed ? "yes" : "" },
      { title: "AGE", cell: ({ readyAt }) => formatSpan(Date.now() - Date.parse(readyAt)) },
      { title: "DISK", cell: ({ bytes }) => formatBytes(bytes) },
    ],
    spares,
    ui.screen?.columns,
  );
  if (spares.length > 0) { for (const line of table) ui.print(...line); }
  const use = `${formatBytes(cache.bytes)} of ${formatBytes(cache.limit)}`;
  ui.print(`Dependency cache: ${plural(cache.entries, "install")}, ${use}`);
}
