import { printable, type Span, textOf } from "./text.ts";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => Span;
  /** On a narrow screen the column is cut down to this width. Without it, it keeps its width. */
  shrinkTo?: number;
  /** If that is not enough, columns are left out, the lowest number first. */
  dropOrder?: number;
}

const GAP = 2;

/** Measuring Unicode costs milliseconds to load, and most tables are plain ASCII. */
const measureWide = async () => (await import("npm:fast-string-width@3.0.2")).default;

/** A heading and one line per row, no wider than `width`. Columns with no content are left out. */
export async function layoutTable<Row>(
  columns: Column<Row>[],
  rows: readonly Row[],
  width = Infinity,
): Promise<Span[][]> {
  const filled = columns.map((column) => {
    const cells = [{ text: column.title, style: "dim" } as const, ...rows.map(column.cell)];
    return { ...column, cells, texts: cells.map((cell) => printable(textOf(cell))) };
  }).filter(({ texts }) => texts.slice(1).some(Boolean));
  const narrow = filled.every(({ texts }) => texts.every((text) => /^[ -~↑↓]*$/.test(text)));
  const measure = narrow ? (text: string) => text.length : await measureWide();
  const sized = fit(
    filled.map((column) => (
      { ...column, width: column.texts.reduce((most, text) => Math.max(most, measure(text)), 0) }
    )),
    width,
  );
  return Array.from({ length: rows.length + 1 }, (_, line) => {
    const last = sized.findLastIndex(({ texts }) => texts[line]);
    return sized.slice(0, last + 1).flatMap(({ cells, texts, width }, index): Span[] => {
      const [cell, text] = [cells[line]!, cut(texts[line]!, width, measure)];
      const padding = index === last ? "" : " ".repeat(width + GAP - measure(text));
      return [{ text, style: typeof cell === "string" ? undefined : cell.style }, padding];
    });
  });
}

function fit<Sized extends Omit<Column<never>, "cell"> & { width: number }>(
  columns: Sized[],
  available: number,
): Sized[] {
  const least = ({ width, shrinkTo = width }: Sized) => Math.min(width, shrinkTo);
  const total = (size: (column: Sized) => number) =>
    columns.reduce((sum, column) => sum + size(column) + GAP, -GAP);
  const droppable = columns.filter(({ dropOrder }) => dropOrder !== undefined)
    .sort((a, b) => a.dropOrder! - b.dropOrder!);
  while (total(least) > available && droppable.length > 0) {
    columns.splice(columns.indexOf(droppable.shift()!), 1);
  }
  for (let excess = total(({ width }) => width) - available; excess > 0; excess--) {
    const slack = (column: Sized) => column.width - least(column);
    const roomiest = columns.reduce((a, b) =>
      (slack(b) - slack(a) || b.width - a.width) > 0 ? b : a
    );
    if (roomiest.width > 1) roomiest.width--;
  }
  return columns;
}

function cut(text: string, width: number, measure: (text: string) => number): string {
  if (measure(text) <= width) return text;
  const characters = [...text].slice(0, width);
  while (measure(characters.join("")) > width - 1) characters.pop();
  return `${characters.join("")}…`;
}
