import { type Command, InvalidArgumentError } from "commander";
import { GATES, type GateName } from "../evidence/gates/names.js";
import { EXIT_CODES } from "../report/exit.js";
import { print, printStatuses } from "../terminal/text.js";

interface Options {
  json?: boolean;
  candidate?: string;
  claims?: string;
  current?: boolean;
  require?: GateName[];
  junit?: string;
}

export function register(program: Command): void {
  program
    .command("gates")
    .description("recompute the gates, and exit 0 only if the evidence carries the claim")
    .argument("[path]", "a run directory or an aggregate file (default: the latest run)")
    .option("--json", "print the booleans and savings as JSON")
    .option("--candidate <arm>", "judge this arm in chisel's place, against the control that it names")
    .option("--require <gate...>", "let only these gates decide", addGate)
    .option("--claims <file>", "test the claims in a YAML file instead; exit 3 if one is inconclusive")
    .option("--current", "refuse a run whose arms, prompts, modules or host files have changed since")
    .option("--junit <file>", "also write the result as JUnit XML")
    .addHelpText("after", "\nExample:\n  hmm gates runs/mbpp-test --current --junit gates.xml")
    .action(gates);
}

async function gates(path: string | undefined, options: Options): Promise<void> {
  const { decide } = await import("../evidence/decision.js");
  const { decisionData, renderDecision } = await import("../report/gates.js");
  const { announceLatest } = await import("../report/latest.js");
  const staleness = options.current ? (await import("../run/stale.js")).staleness : undefined;
  const decision = await decide(path ?? announceLatest(), { ...options, staleness });
  if (options.junit !== undefined) (await import("../report/junit.js")).writeJunit(options.junit, decision);
  if (options.json) print(JSON.stringify(decisionData(decision), null, 2));
  else printStatuses(renderDecision(decision));
  process.exitCode = EXIT_CODES[decision.verdict];
}

function addGate(text: string, before: GateName[] = []): GateName[] {
  const gate = GATES.find((name) => [text, `${text}_passed`, `${text}_gate_passed`].includes(name));
  if (!gate) throw new InvalidArgumentError(`The gates are ${GATES.join(", ")}. A path goes before --require.`);
  return [...new Set([...before, gate])];
}
