import type { Command } from "commander";
import { print } from "../report/text.js";

export function register(program: Command): void {
  program
    .command("gates")
    .description("Recompute the gates, and exit 0 only if the claim of a benefit is eligible")
    .argument("[path]", "a run directory or an aggregate file (default: the latest run)")
    .option("--json", "print the booleans and savings as JSON")
    .option("--candidate <arm>", "judge this arm in chisel's place, against the control that it names")
    .addHelpText("after", "\nExample:\n  hmm gates runs/mbpp-test")
    .action(async (path: string | undefined, options: { json?: boolean; candidate?: string }) => {
      const { readEvidence } = await import("../evidence/evidence.js");
      const { judge, verdictOf } = await import("../evidence/gates/judge.js");
      const { renderGates, renderHistory, renderNextStep } = await import("../report/gates.js");
      const { announceLatest } = await import("../report/latest.js");
      const { heading } = await import("../report/heading.js");
      const { paragraphs } = await import("../report/table.js");
      const evidence = await readEvidence(path ?? announceLatest());
      const judgement = judge(evidence, options.candidate);
      const parts = [renderGates(judgement), renderHistory(evidence), renderNextStep(evidence, judgement)];
      print(
        options.json ? JSON.stringify(verdictOf(judgement), null, 2) : paragraphs(heading(evidence.setting), ...parts),
      );
      process.exitCode = judgement.gates.benefit_claim_eligible.passed ? 0 : 1;
    });
}
