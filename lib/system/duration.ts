const UNITS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const PART =
  /(\d+(?:\.\d+)?) *(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?) */g;
/** Keeps the present, plus or minus any duration, a valid date. */
const LONGEST = 36_500 * UNITS.d;

/** `90s`, `24h`, `3 days` or `1h30m`, in milliseconds. A bare number needs a unit, except 0. */
export function parseDuration(text: string): number {
  if (text === "0") return 0;
  if (text === "" || text.length > 100 || text.replace(PART, "") !== "") {
    throw new Error("expected a duration such as 90s, 30m, 24h, 3d or 2w");
  }
  const parts = [...text.matchAll(PART)]
    .map(([, count, unit]) => Number(count) * UNITS[unit![0] as keyof typeof UNITS]);
  const total = Math.round(parts.reduce((sum, part) => sum + part));
  if (total > LONGEST) throw new Error("expected a duration of at most 100 years");
  return total;
}

const DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?))?$/;

/** A duration before `now`, or an ISO date with an optional time, which is local without a zone. */
export function parseMoment(text: string, now: number = Date.now()): Date {
  const [, day, time = "00:00"] = DATE.exec(text) ?? [];
  const moment = new Date(`${day}T${time}`);
  // Date would read 30 February as a day in March.
  if (moment.toJSON() && new Date(day!).toJSON().startsWith(day!)) return moment;
  try {
    return new Date(now - parseDuration(text.replace(/ ago$/, "")));
  } catch {
    throw new Error("expected a duration such as 30m, 24h or 3d, or a date such as 2027-01-31");
  }
}
