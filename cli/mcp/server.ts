import {
  type CallToolResult,
  McpServer,
  type ServerContext,
} from "npm:@modelcontextprotocol/server@2.6.0";
import { serveStdio, StdioServerTransport } from "npm:@modelcontextprotocol/server@2.6.0/stdio";
import * as z from "../../deps/zod.ts";
import type { Context, Progress } from "../../lib/context.ts";
import { failure, toWtError } from "../../lib/errors.ts";
import { openWorkspace } from "../../lib/operations/open_workspace.ts";
import { exists } from "../../lib/system/files.ts";
import { formatBytes } from "../../lib/system/text.ts";
import { VERSION } from "../../lib/version.ts";
import type { Workspace } from "../../lib/workspace.ts";
import type { Terminal } from "../ui/terminal.ts";
import { INSTRUCTIONS, type Tool, TOOLS } from "./tools.ts";

const REQUEST_LIMIT = 4 << 20;

/** Serves the repository of `home` on stdin and stdout, until the client leaves. */
export async function serve(ui: Terminal, home: Workspace): Promise<void> {
  // A process that stays in a worktree would keep it from being retired.
  Deno.chdir("/");
  const calls = new Set<Promise<unknown>>();
  const transport = new StdioServerTransport(undefined, undefined, {
    maxBufferSize: REQUEST_LIMIT,
  });
  let overflowed = false;
  const connection = serveStdio(() => buildServer(home, calls), {
    transport,
    onerror({ message }) {
      if (/exceeded maximum size/.test(message)) overflowed = true;
      else ui.tell(`Ignored a message: ${message.slice(0, 200)}`);
    },
  });
  await new Promise<void>((resolve) => {
    const { onclose } = transport;
    transport.onclose = () => resolve(onclose?.());
    ui.signal.addEventListener("abort", () => resolve(connection.close()));
  });
  await Promise.allSettled(calls);
  if (!overflowed) return;
  throw failure(
    "too_large",
    `A request is longer than the limit of ${formatBytes(REQUEST_LIMIT)}`,
    {
      hint: "Connect again, and send less.",
    },
  );
}

function buildServer(home: Workspace, calls: Set<Promise<unknown>>): McpServer {
  const server = new McpServer({ name: "wt", version: VERSION }, { instructions: INSTRUCTIONS });
  for (const [name, tool] of Object.entries(TOOLS)) {
    const { description, readOnly = false } = tool;
    server.registerTool(name, {
      description,
      inputSchema: z.toJSONSchema(tool.input, { io: "input" }),
      annotations: { readOnlyHint: readOnly, destructiveHint: false },
    }, (input, request) => {
      const call = callTool(home, tool, input, request).finally(() => calls.delete(call));
      calls.add(call);
      return call;
    });
  }
  return server;
}

async function callTool(
  home: Workspace,
  tool: Tool,
  input: unknown,
  { mcpReq }: ServerContext,
): Promise<CallToolResult> {
  const messages: string[] = [];
  const progressToken = mcpReq._meta?.progressToken;
  let steps = 0;
  const report = (progress: Progress) => {
    if (progress.type === "info" || progress.type === "warning") messages.push(progress.message);
    if (progress.type !== "step-started" || progressToken === undefined) return;
    const params = { progressToken, progress: ++steps, message: progress.message };
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
  try {
    using ws = await reopen(home, { signal: mcpReq.signal, report });
    const result = await tool.run(ws, input as never);
    return answer({ ...result, messages });
  } catch (error) {
    return { ...answer({ error: toWtError(error).toJSON(), messages }), isError: true };
  }
}

function answer(value: Record<string, unknown>): CallToolResult {
  return { content: [{ type: "text", text: JSON.stringify(value) }], structuredContent: value };
}

/** The same repository as it is now. The worktree that the server was started in may be gone. */
async function reopen(
  { context, git, repositoryId }: Workspace,
  ofRequest: Pick<Context, "signal" | "report">,
): Promise<Workspace & Disposable> {
  const cwd = exists(context.cwd) ? context.cwd : git.cwd;
  const ws = await openWorkspace({ ...context, ...ofRequest, cwd });
  if (ws.repositoryId === repositoryId) return ws;
  ws[Symbol.dispose]();
  throw failure("wrong_repository", `${cwd} now belongs to another repository`, {
    hint: "Start `wt mcp` again.",
  });
}
