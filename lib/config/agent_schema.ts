import * as z from "../../deps/zod.ts";

/** The user's settings for agents. A repository may not set these. */
export const agentSettingsShape = {
  agent: z.optional(z.string()),
};
