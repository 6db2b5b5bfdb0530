import { testInterruptions } from "./interruptions.ts";

["retire", "discard", "release"].forEach(testInterruptions);
