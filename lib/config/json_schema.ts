import * as z from "../../deps/zod.ts";
import { projectSchema, userSchema } from "./schema.ts";

/** The JSON Schema that editors check a settings file against. */
export function jsonSchemaFor(owner: "project" | "user"): object {
  const schema = owner === "project" ? projectSchema : userSchema;
  const title = owner === "project" ? "wt: worktree.toml" : "wt: config.toml";
  return { title, ...z.toJSONSchema(schema, { io: "input", target: "draft-7" }) };
}
