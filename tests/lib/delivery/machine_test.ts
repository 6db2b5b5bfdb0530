import assert from "node:assert/strict";
import { stateAfter } from "../../../lib/delivery/machine.ts";

const EVENTS = "ready preview undo checkpoint continue finish discard detach hand-off next".split(
  " ",
);

// One row for each state, one column for each event. A dash is a refusal.
const EXPECTED = {
  working: "ready - - working working - discarded - - -",
  ready: "ready previewing - working working delivered discarded - - -",
  previewing: "- - working working working delivered discarded detached - -",
  detached: "- - working working working delivered discarded detached working -",
  delivered: "- - - - - - discarded - - working",
  discarded: "- - - - - - - - - -",
};

for (const [delivery, row] of Object.entries(EXPECTED)) {
  Deno.test(`a ${delivery} task makes only its own moves, and is told the way on`, () => {
    for (const [index, expected] of row.split(" ").entries()) {
      const move = () => stateAfter({ name: "work", delivery }, EVENTS[index]);
      if (expected !== "-") assert.equal(move(), expected);
      else assert.throws(move, { kind: "refused", hint: /`wt \w+ work`/ });
    }
  });
}
