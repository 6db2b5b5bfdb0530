import type { Progress } from "../../lib/context.ts";
import type { WtError } from "../../lib/errors.ts";
import { encode } from "../../lib/system/text.ts";
import { printable, printableJson, renderLine, type Span } from "./text.ts";

type Stream = typeof Deno.stdout | typeof Deno.stderr;

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
/** Steps that end sooner than this are never shown. */
const TICK_MS = 250;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** All of a command's output. Results go to stdout, and everything else to stderr. */
export class Terminal {
  readonly json: boolean;
  readonly #interrupts = new AbortController();
  readonly #steps: { message: string; startedAt: number; told?: boolean }[] = [];
  #ticker: ReturnType<typeof setInterval> | undefined;
  #spinnerShown = false;
  #midLine = false;
  #signalHandler = (_signal: Deno.Signal) => this.#interrupt();

  constructor({ json }: { json: boolean }) {
    this.json = json;
  }

  /** Whether a person can answer a prompt. */
  get interactive(): boolean {
    return Deno.stdin.isTerminal() && Deno.stderr.isTerminal();
  }

  /** The size of the screen that results go to; `undefined` for a pipe or a file. */
  get screen(): { columns: number; rows: number } | undefined {
    return Deno.stdout.isTerminal() ? screenSize() : undefined;
  }

  get signal(): AbortSignal {
    return this.#interrupts.signal;
  }

  /** From now on Ctrl-C aborts the signal, so that the command can clean up. A second one exits. */
  listenForInterrupts(): AbortSignal {
    for (const name of SIGNALS) Deno.addSignalListener(name, () => this.#signalHandler(name));
    return this.signal;
  }

  /** Lets another program decide what Ctrl-C and its kin mean, until the result is disposed. */
  divertSignals(handler: (signal: Deno.Signal) => void): Disposable {
    const previous = this.#signalHandler;
    this.#signalHandler = handler;
    return { [Symbol.dispose]: () => this.#signalHandler = previous };
  }

  /** Prints `value` under `--json`, and otherwise calls `render`. */
  result(value: unknown, render: () => void): void {
    if (this.json) this.printJson(value);
    else render();
  }

  printJson(value: unknown): void {
    this.write(`${printableJson(value)}\n`);
  }

  /** One line of the result. */
  print(...spans: Span[]): void {
    this.#line(Deno.stdout, spans);
  }

  /** A path as the result: exact for a script, harmless for a terminal. */
  printPath(path: string): void {
    this.write(`${Deno.stdout.isTerminal() ? printable(path) : path}\n`);
  }

  /** One line for the person, on stderr. */
  tell(...spans: Span[]): void {
    this.#line(Deno.stderr, spans);
  }

  tellError({ code, message, evidence, hint }: WtError): void {
    const chosen = code === "interrupted" || code === "declined";
    this.tell({ text: chosen ? "" : "error: ", style: "red" }, message);
    for (const line of evidence) this.tell(`  ${line}`);
    if (hint) this.tell({ text: "next: ", style: "cyan" }, hint);
  }

  /** Writes to stdout unchanged. Not for users' text on a terminal. */
  write(content: string | Uint8Array): void {
    this.#clearSpinner();
    writeAll(Deno.stdout, content);
  }

  report(progress: Progress): void {
    switch (progress.type) {
      case "info":
        return this.tell(progress.message);
      case "warning":
        return this.tell({ text: "warning: ", style: "yellow" }, progress.message);
      case "output":
        this.#tellSteps();
        this.#clearSpinner();
        this.#midLine = progress.bytes.at(-1) !== 0x0a;
        return writeAll(Deno.stderr, progress.bytes);
      case "step-started":
        this.#steps.push({ message: progress.message, startedAt: Date.now() });
        this.#ticker ??= setInterval(() => this.#tick(), TICK_MS);
        return;
      case "step-ended":
        this.#steps.splice(this.#steps.findIndex((s) => s.message === progress.message), 1);
        if (this.#steps.length === 0) this.close();
    }
  }

  close(): void {
    if (this.#ticker !== undefined) clearInterval(this.#ticker);
    this.#ticker = undefined;
    this.#clearSpinner();
  }

  #interrupt(): void {
    if (this.signal.aborted) Deno.exit(130);
    this.#interrupts.abort();
  }

  #line(stream: Stream, spans: Span[]): void {
    this.#clearSpinner();
    if (this.#midLine) writeAll(Deno.stderr, "\n");
    this.#midLine = false;
    writeAll(stream, `${renderLine(spans, isCapable(stream) && !Deno.noColor)}\n`);
  }

  /** Names the running steps once, where a spinner cannot or output is about to follow. */
  #tellSteps(): void {
    for (const step of this.#steps.filter(({ told }) => !told)) {
      step.told = true;
      this.tell({ text: step.message, style: "dim" });
    }
  }

  #tick(): void {
    const step = this.#steps.at(-1)!;
    if (!isCapable(Deno.stderr)) return this.#tellSteps();
    if (this.#midLine) return;
    const elapsed = Date.now() - step.startedAt;
    const frame = SPINNER[Math.floor(elapsed / TICK_MS) % SPINNER.length];
    const text = `${frame} ${Math.floor(elapsed / 1000)}s ${printable(step.message)}`;
    // Wrapping is off while it is drawn, so that one erase always removes it.
    writeAll(Deno.stderr, `\r\x1b[K\x1b[?7l${text}\x1b[?7h`);
    this.#spinnerShown = true;
  }

  #clearSpinner(): void {
    if (this.#spinnerShown) writeAll(Deno.stderr, "\r\x1b[K");
    this.#spinnerShown = false;
  }
}

function isCapable(stream: Stream): boolean {
  return stream.isTerminal() && Deno.env.get("TERM") !== "dumb";
}

function screenSize(): { columns: number; rows: number } {
  const { columns, rows } = Deno.consoleSize();
  return { columns: columns || 80, rows: rows || 24 };
}

function writeAll(stream: Stream, content: string | Uint8Array): void {
  const bytes = typeof content === "string" ? encode(content) : content;
  try {
    for (let done = 0; done < bytes.length;) done += stream.writeSync(bytes.subarray(done));
  } catch (error) {
    // A reader that has left, like `head`, is no reason to stop halfway through an operation.
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}
