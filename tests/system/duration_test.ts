import assert from "node:assert/strict";
import { parseDuration, parseMoment } from "../../lib/system/duration.ts";

Deno.test("durations are read in every unit, alone or combined", () => {
  const seconds = {
    "0": 0,
    "90s": 90,
    "1.5m": 90,
    "1h30m": 5400,
    "3 days": 259_200,
    "2w": 1_209_600,
  };
  for (const [text, count] of Object.entries(seconds)) {
    assert.equal(parseDuration(text), count * 1000);
  }
});

Deno.test("anything else is refused with what was expected", () => {
  for (const text of ["", "3", "-1h", "1ms", "3 months", "1M", "h", "1e3s", "99999999999w"]) {
    assert.throws(() => parseDuration(text), /expected a duration/, text);
  }
});

Deno.test("a moment is a duration ago, or a date in local time", () => {
  assert.equal(parseMoment("2h ago", 10_000_000).getTime(), 2_800_000);
  assert.deepEqual(parseMoment("2027-01-31"), new Date(2027, 0, 31));
  assert.deepEqual(parseMoment("2027-01-31 08:15"), new Date(2027, 0, 31, 8, 15));
  assert.equal(parseMoment("2027-01-31T08:15:00.250Z").toJSON(), "2027-01-31T08:15:00.250Z");
  for (const text of ["2027-02-30", "2027-13-01", "soon", "5"]) {
    assert.throws(() => parseMoment(text), /or a date/, text);
  }
});
