import type { Routes } from "../route.ts";

export const agentsRoutes: Routes = {};
