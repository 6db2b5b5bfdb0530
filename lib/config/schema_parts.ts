import * as z from "../../deps/zod.ts";

/** An optional key, with the description that editors show. */
export const described = <Schema extends z.ZodMiniType>(description: string, schema: Schema) =>
  z.optional(schema.check(z.describe(description)));

export const text = z.string().check(z.regex(/^[^\0]*[^\0\s][^\0]*$/, "must not be empty"));
