// A leading BOM belongs to the data: it can be the start of a file name or of a file's content.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();

export function decode(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

export function encode(text: string): Uint8Array<ArrayBuffer> {
  return encoder.encode(text);
}

export async function sha256(content: string | Uint8Array<ArrayBuffer>): Promise<string> {
  const bytes = typeof content === "string" ? encode(content) : content;
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)).toHex();
}

/** An opaque id of twelve hex digits. */
export function newId(): string {
  return crypto.getRandomValues(new Uint8Array(6)).toHex();
}

export function nonEmptyLines(text: string): string[] {
  return text.split(/\r?\n/).filter((line) => line.trim() !== "");
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

/** The first few items, then how many more there are. */
export function abridge(items: readonly string[], limit = 8): string[] {
  if (items.length <= limit) return [...items];
  return [...items.slice(0, limit - 1), `and ${items.length - limit + 1} more`];
}

/** Quotes a word for a POSIX shell, for commands that we print or write into scripts. */
export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

const AGE_UNITS: [seconds: number, unit: string][] = [
  [31_536_000, "year"],
  [2_592_000, "month"],
  [86_400, "day"],
  [3_600, "hour"],
  [60, "minute"],
];

/** A span of time in its largest unit: "3 days". */
export function formatSpan(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const [size, unit] = AGE_UNITS.find(([size]) => seconds >= size) ?? [1, "second"];
  return plural(Math.floor(seconds / size), unit);
}

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${["B", "KiB", "MiB", "GiB"][power]}`;
}
