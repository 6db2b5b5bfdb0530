import { closest } from "npm:fastest-levenshtein@1.0.16";

/** The candidate that a mistyped word most likely meant. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  return candidates.length > 0 ? closest(word.slice(0, 200), candidates) : undefined;
}
