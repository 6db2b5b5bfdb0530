import { testInterruptions } from "./interruptions.ts";

["preview", "undo", "finish"].forEach(testInterruptions);
