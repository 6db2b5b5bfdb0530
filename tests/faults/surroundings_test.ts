import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { LONG, Sandbox, sandboxTest } from "../support/sandbox.ts";
import { rehearse, SCENARIOS } from "./scenarios.ts";

const NAMES = Object.keys(SCENARIOS).filter((name) => !name.includes("spare"));

// All at once, because each spends its time waiting for the lock.
Deno.test("a locked database is named, and nothing is lost", async () => {
  await Promise.all(NAMES.map(async (name) => {
    await using box = new Sandbox();
    const { repo, command, attempt } = await rehearse(box, name);
    const { stdout } = await attempt(name, async () => {
      using database = new DatabaseSync(box.database);
      database.exec("BEGIN IMMEDIATE");
      return await repo.wt(...command, "--json", { code: "any" });
    });
    assert.match(stdout, /database is locked/, name);
  }));
});

for (const name of NAMES) {
  sandboxTest(`${name} works when the remote is unreachable`, async (box) => {
    const { repo, command, attempt } = await rehearse(box, name);
    await attempt(name, () => {
      repo.remove("../app-origin.git");
      return repo.wt(...command);
    });
  });

  sandboxTest(`${name} loses nothing on a full disk`, async (box) => {
    const { repo, command, attempt } = await rehearse(box, name);
    let failures = 0;
    for (let free = 0;; free = LONG ? free + 4 : free * 2 + 40) {
      const { code } = await attempt(`${free} KiB free`, async () => {
        const used = await box.sh("df -k . | awk 'NR == 2 { print $3 }'");
        await box.sh(`mount -o remount,size=${Number(used) + free}k "$PWD"`);
        const result = await repo.wt(...command, { code: "any" });
        await box.sh('mount -o remount,size=200m "$PWD"');
        if (result.code !== 0) assert.match(result.stderr, /disk|space/i);
        return result;
      });
      if (code === 0) return assert.ok(failures > 0);
      failures++;
    }
  }, { ownDisk: true, ignore: !canMount() });
}

/** A small disk takes a mount, which takes privileges that many machines do not give. */
function canMount() {
  const script =
    'd=$(mktemp -d); mount -t tmpfs tmpfs "$d" && umount "$d"; s=$?; rmdir "$d"; exit $s';
  return new Deno.Command("/bin/sh", { args: ["-c", script] }).outputSync().success;
}
