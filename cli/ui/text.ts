const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };

export type Style = keyof typeof STYLES;

/** A piece of a line. Its text is always shown as text; colour comes only from `style`. */
export type Span = string | { text: string; style?: Style };

/** Controls, and the marks that reorder text on screen. */
// deno-lint-ignore no-control-regex
const UNPRINTABLE = /[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

/** Makes control characters visible, so that they cannot drive the terminal. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => {
    if (character === "\n") return "\\n";
    return character === "\t" ? " " : unicodeEscape(character);
  });
}

/** JSON that is as safe to show as it is to parse. */
export function printableJson(value: unknown): string {
  return JSON.stringify(value, null, 2)
    .replace(UNPRINTABLE, (character) => character === "\n" ? character : unicodeEscape(character));
}

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

export function textOf(span: Span): string {
  return typeof span === "string" ? span : span.text;
}

export function renderLine(spans: readonly Span[], colour: boolean): string {
  return spans.map((span) => {
    const text = printable(textOf(span));
    const style = typeof span === "string" ? undefined : span.style;
    return colour && style && text ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;
  }).join("");
}

/** A long text's first line, for places that have room for one. */
export function firstLine(text: string): string {
  return /\S[^\r\n]{0,300}/.exec(text)?.[0] ?? "";
}
