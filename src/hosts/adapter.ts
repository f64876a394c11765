import { posix } from "node:path";
import type { Effect } from "../actor/dialects/types.js";
import type { HostAdapter } from "../arms/adapter.js";
import type { Action } from "../graph/types.js";
import { fewTools, restoreCalls } from "./few-tools.js";
import type { HostFile } from "./file.js";
import { withoutPreamble } from "./preamble.js";
import { shortTool } from "./short-tools.js";

/** What is known of the task that a host works on. A conversation has none. */
export interface Task {
  /** The absolute path of the workspace. */
  readonly workspace: string;
  readonly answerFile: string;
  readonly checkCommand: string;
  isCheck(command: string): boolean;
}

/** What an arm may know about an outside host. One that hmm does not know has only its schemas shortened. */
export function adapterOf(host: HostFile | null, task: Task | null): HostAdapter {
  const shell = host?.tools.shell;
  // In a task there is nobody to ask for approval.
  const needless = (task && host?.tools.approval_arguments) ?? [];
  return {
    effectOf: (action) => (host ? effectOf(action, host.tools, task) : { kind: "other" }),
    check: shell && task ? { tool: shell.name, args: { [shell.command]: task.checkCommand, ...shell.also } } : null,
    answerFile: task?.answerFile ?? "",
    economize(request, { own_system, few_tools, short_tools }) {
      const messages = own_system && task ? withoutPreamble(request.messages, host?.notes) : request.messages;
      const shown = short_tools ? request.tools?.map((tool) => shortTool(tool, needless)) : request.tools;
      const tools = few_tools && shown ? fewTools({ ...request, tools: shown }, host?.tools.rare ?? []) : shown;
      return { ...request, messages, tools };
    },
    restore: restoreCalls,
  };
}

function effectOf({ tool, args }: Action, { shell, write }: HostFile["tools"], task: Task | null): Effect {
  const workspace = task?.workspace ?? "/";
  const place = (path: unknown): string => posix.relative(workspace, posix.resolve(workspace, String(path)));
  if (write && tool === write.name) return { kind: "write", path: place(args[write.path]) };
  const given = args[shell.command];
  if (tool !== shell.name || typeof given !== "string") return { kind: "other" };
  if (shell.directory && place(args[shell.directory] ?? ".") !== "") return { kind: "other" };
  const prefix = `cd ${workspace} && `;
  const command = (given.startsWith(prefix) ? given.slice(prefix.length) : given).trim();
  const path = writtenBy(command);
  if (path !== null) return { kind: "write", path: place(path) };
  return { kind: task?.isCheck(command) ? "check" : "other" };
}

const TARGET = String.raw`> *(?<path>[\w./-]+)`;
/** Only with a quoted delimiter is the body no more than text. */
const DELIMITER = String.raw`<< *(?<quote>['"])(?<end>\w+)\k<quote>`;
const HEREDOCS = [`^cat *${TARGET} *${DELIMITER} *$`, `^cat *${DELIMITER} *${TARGET} *$`].map(
  (form) => new RegExp(form),
);

/** The file that a command writes, if it is one here-document and nothing more. Codex has no tool for writing. */
function writtenBy(command: string): string | null {
  const [first = "", ...body] = command.split("\n");
  const { path, end } = HEREDOCS.map((form) => form.exec(first)).find(Boolean)?.groups ?? {};
  return path && end && body.length > 0 && body.indexOf(end) === body.length - 1 ? path : null;
}
