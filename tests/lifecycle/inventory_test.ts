import assert from "node:assert/strict";
import { installed, sandboxTest } from "../support/sandbox.ts";
import { openTerminal } from "../support/terminal.ts";

const withTmux = { ignore: !installed("tmux") };

sandboxTest("the inventory shows reasons, and pins, retires, restores and opens", async (box) => {
  const [app, twin] = [await box.repo(), await box.repo({}, "home/app")];
  await twin.wt("list");
  const clean = await app.newTask("clean");
  (await app.newTask("a task with a very long name that has to share the line")).write({ x: "" });
  const terminal = await openTerminal(box);
  const choose = async (screen, ...keys) => {
    await terminal.waitFor(screen);
    await terminal.press(...keys, "Enter");
  };
  await terminal.run("wt");
  await choose(/● app {2}\/.*\/app\n.*○ app {2}~\/app/);
  const list = await terminal.waitFor(/1 ready to retire, 1 kept[^]*Quit/);
  assert.match(list, /clean +ready +Nothing would be lost\n.*a-task-with.* kept +.*[Uu]ntracked/);
  await choose(/● clean/);
  await choose(/● Open/, "Down");
  await choose(/◆ +app: 2 kept[^]*● clean +kept +.*pinned/);
  await choose(/● Open\n.*Unpin/, "Down");
  await choose(/● clean +ready/);
  await choose(/● Open/, "Down", "Down");
  await choose(/● Keep/, "Down");
  await choose(/Delete branches too/);
  await terminal.waitFor(/○ clean +retired +Put away/);
  assert(!clean.has());
  await choose(/1 retired/, "Down");
  await choose(/● Restore/);
  await terminal.waitFor(/app.worktrees\/clean\n\[exit 0\]/);
  assert(clean.has("README.md"));

  await terminal.run("wt");
  await choose(/Which project/);
  await choose(/● clean/);
  await choose(/● Open/);
  await terminal.waitFor(/app.worktrees\/clean\n\[exit 0\]/);
  await terminal.run("wt");
  await choose(/◆ +Which project/, "Down");
  await terminal.waitFor(/app has no worktrees yet[^]*◆ +Which project/);
  await terminal.press("C-c");
  await terminal.waitFor(/\[exit 130\]/);
}, withTmux);

sandboxTest("a new user is told how to begin, and a script gets the help", async (box) => {
  const terminal = await openTerminal(box);
  await terminal.run("wt");
  await terminal.waitFor(/wt new[^]*\[exit 0\]/);
  assert.match((await box.wt()).stdout, /Usage: wt/);
}, withTmux);
