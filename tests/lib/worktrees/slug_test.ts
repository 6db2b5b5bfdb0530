import assert from "node:assert/strict";
import * as fc from "npm:fast-check@5.0.1";
import { folderNameFor, slugify } from "../../../lib/worktrees/slug.ts";

Deno.test("a slug is lower-case words without accents", () => {
  assert.equal(slugify("  Ça va, Zoë?! -- Søk/Straße_2 "), "ca-va-zoe-sok-strasse-2");
  assert.equal(slugify("日本語 🎉"), "");
});

Deno.test("a long slug is cut at a word", () => {
  assert.equal(slugify(`${"a".repeat(55)} bcde fg`), `${"a".repeat(55)}-bcde`);
  assert.equal(slugify(`${"a".repeat(55)} bcdef g`), "a".repeat(55));
  assert.equal(slugify("a".repeat(70)), "a".repeat(60));
});

Deno.test("any text gives a usable slug and folder name", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "grapheme", maxLength: 200, size: "max" }), (text) => {
      assert.match(slugify(text), /^(?=.{0,60}$)([a-z0-9]+(-[a-z0-9]+)*)?$/);
      assert.match(folderNameFor(text), /^[^./-][^/]*$/);
      assert.ok(new TextEncoder().encode(folderNameFor(text)).length < 250);
    }),
    { seed: 1 },
  );
});
