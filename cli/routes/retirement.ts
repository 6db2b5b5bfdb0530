import type { Routes } from "../route.ts";

export const retirementRoutes: Routes = {};
