import { parse, TomlError } from "npm:smol-toml@1.9.1";
import english from "npm:zod@4.6.7/v4/locales/en.js";
import * as z from "../../deps/zod.ts";
import type { WtError } from "../errors.ts";
import { nearest } from "../system/suggest.ts";
import { abridge } from "../system/text.ts";
import { projectSchema, type SettingsFile, userSchema } from "./schema.ts";
import { invalidSettings, type SettingsText } from "./source.ts";

/** Checks a settings file, and names the key and the cause of each fault. */
export function parseSettings(file: SettingsText, owner: "project" | "user"): SettingsFile {
  const schema = owner === "project" ? projectSchema : userSchema;
  const result = schema.safeParse(parseToml(file), { error: english().localeError });
  if (result.success) return result.data;
  const faults = result.error.issues.flatMap((issue) => describeIssue(issue, [], schema));
  throw invalidSettings(file.path, abridge(faults));
}

function parseToml({ path, text }: SettingsText): unknown {
  try {
    return parse(text);
  } catch (error) {
    throw error instanceof TomlError ? syntaxError(path, text, error) : error;
  }
}

function syntaxError(path: string, text: string, error: TomlError): WtError {
  const reason = error.message.split("\n")[0]!.replace("Invalid TOML document: ", "");
  const line = text.split(/\r?\n/)[error.line - 1] ?? "";
  const lookalike = /[\u00a0\u200b\u2018\u2019\u201c\u201d\r]/.exec(line)?.[0];
  return invalidSettings(path, [
    `line ${error.line}, column ${error.column}: ${reason}`,
    line.slice(0, 200),
    ...lookalike
      ? [`This line has U+${hex(lookalike)}; TOML needs plain quotes, spaces and line ends.`]
      : [],
  ]);
}

function hex(character: string): string {
  return character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
}

function describeIssue(
  issue: z.core.$ZodIssue,
  parent: PropertyKey[],
  schema: z.ZodMiniType,
): string[] {
  const path = [...parent, ...issue.path];
  if (issue.code === "unrecognized_keys") {
    return issue.keys.slice(0, 20).map((key) => describeUnknownKey(path, key, schema));
  }
  if (issue.code === "invalid_union") {
    // The alternative whose outer type fits is the one that was meant.
    const meant = issue.errors.find((issues) =>
      issues.every(({ code, path }) => code !== "invalid_type" || path.length > 0)
    );
    if (meant) return meant.flatMap((inner) => describeIssue(inner, path, schema));
  }
  return [`${keyName(path)}: ${issue.message.replace(/^Invalid input: /, "")}`];
}

function describeUnknownKey(table: PropertyKey[], key: string, schema: z.ZodMiniType): string {
  const unknown = `unknown key "${keyName([...table, key])}"`;
  if (table.length === 0 && Object.hasOwn(userSchema.shape, key)) {
    return `"${key}" can only be set in your own config.toml, not by a repository`;
  }
  if (table.length > 0 && keysAt(schema, []).includes(key)) {
    return `${unknown}; move "${key}" above the first [table] line`;
  }
  const meant = nearest(key.toLowerCase(), keysAt(schema, table));
  return meant ? `${unknown}; did you mean "${keyName([...table, meant])}"?` : unknown;
}

/** The keys that are valid in the table at `path`. */
function keysAt(schema: z.core.$ZodType, path: PropertyKey[]): string[] {
  const def = (schema as z.core.$ZodTypes)._zod.def;
  if (def.type === "optional") return keysAt(def.innerType, path);
  if (def.type === "union") return def.options.flatMap((option) => keysAt(option, path));
  if (def.type === "record") return keysAt(def.valueType, path.slice(1));
  if (def.type !== "object") return [];
  if (path.length === 0) return Object.keys(def.shape);
  const inner = def.shape[String(path[0])];
  return inner ? keysAt(inner, path.slice(1)) : [];
}

function keyName(path: PropertyKey[]): string {
  return path.filter((part) => typeof part === "string").join(".");
}
