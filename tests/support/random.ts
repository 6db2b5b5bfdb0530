/** Set for the long run of the sweeps and sequences. */
export const LONG = Deno.env.has("WT_TEST_LONG");

/** Numbers from 0 up to 1 that depend only on the seed. */
export function seededRandom(seed) {
  let state = [...String(seed)].reduce((sum, letter) => sum * 31 + letter.charCodeAt(0) | 0, 7);
  return () => (state = Math.imul(state, 1664525) + 1013904223 >>> 0) / 2 ** 32;
}
