import { forPage } from "./pages.js";
import type { ArmSettings } from "./settings.js";
import type { ArmContext } from "./types.js";

/** An arm's settings, less those that cannot work, or would do harm, where the arm is opened. */
export function applicable(settings: ArmSettings, { adapter, openEnded }: ArmContext): ArmSettings {
  if (adapter.page) return forPage(withoutCheck(settings), adapter.page);
  if (openEnded && !settings.context.in_conversations) return forConversation(withoutCheck(settings));
  return adapter.check ? settings : withoutCheck(settings);
}

function withoutCheck({ context, stop, ...settings }: ArmSettings): ArmSettings {
  return {
    ...settings,
    context: { ...context, latest_only: false, fresh_repair: false, minimal_close: false },
    stop: { ...stop, repairs: null },
    fuse: false,
  };
}

/** Nothing that was said is rewritten, and only the actor ends a turn. */
function forConversation({ context, ...settings }: ArmSettings): ArmSettings {
  return {
    ...settings,
    context: { ...context, drop_reasoning: false, output_cap: null, own_system: false },
    stop: { repairs: null, on_repeat: false, at_plan_end: false },
    one_call: false,
  };
}
