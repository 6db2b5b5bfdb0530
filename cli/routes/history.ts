import type { Routes } from "../route.ts";

export const historyRoutes: Routes = {};
