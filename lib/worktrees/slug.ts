const SLUG_LIMIT = 60;

/** Latin letters that Unicode does not split into a letter and an accent. */
const SPELLED_OUT: Record<string, string> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  þ: "th",
  ı: "i",
};

/** Lower-case words joined by hyphens, cut at a word. Empty if the text has no such words. */
export function slugify(text: string): string {
  const slug = text.normalize("NFKD").toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/[ßæœøłđðþı]/g, (letter) => SPELLED_OUT[letter]!)
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");
  if (slug.length <= SLUG_LIMIT) return slug;
  const lastBreak = slug.lastIndexOf("-", SLUG_LIMIT);
  return slug.slice(0, lastBreak > 0 ? lastBreak : SLUG_LIMIT);
}

export async function randomSlug(): Promise<string> {
  const { humanId } = await import("npm:human-id@4.2.2");
  return humanId({ separator: "-", capitalize: false });
}

/** A folder name for a branch that the user named. */
export function folderNameFor(branch: string): string {
  const name = branch.replace(/[^\p{L}\p{N}._+@-]+/gu, "-").replace(/^[-.]+|[-.]+$/g, "");
  return [...name].slice(0, SLUG_LIMIT).join("") || "worktree";
}

/** `name`, then `name-2`, `name-3` and so on: the first that is not taken. */
export function firstFree(name: string, isTaken: (candidate: string) => boolean): string {
  for (let number = 1;; number++) {
    const candidate = number === 1 ? name : `${name}-${number}`;
    if (!isTaken(candidate)) return candidate;
  }
}
