import { ROUTES } from "../cli/routes.ts";

/** Each command's arguments and flags, so that Tab need not load the command's code. */
export async function completionGrammar(): Promise<object> {
  const visible = Object.entries(ROUTES).filter(([, { hidden }]) => !hidden);
  const entries = await Promise.all(visible.map(async ([name, { load }]) => {
    const { args, flags } = (await load()).default;
    return [name, { args, flags }];
  }));
  return Object.fromEntries(entries);
}
