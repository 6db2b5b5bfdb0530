import { pinCommand } from "../ui/pin_command.ts";

export default pinCommand(false, {
  examples: [["wt unpin add-history-search", "Let it be retired again"]],
});
