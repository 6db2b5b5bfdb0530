import { testInterruptions } from "./interruptions.ts";

["new", "new from a spare", "restore"].forEach(testInterruptions);
