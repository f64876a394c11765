import type { Command } from "commander";
import { print } from "../terminal/text.js";

export function register(program: Command): void {
  program
    .command("verify")
    .description("audit a run directory offline, and name the first line at fault")
    .argument("[dir]", "a run directory (default: the latest run)")
    .option("--json", "print the result as JSON")
    .addHelpText("after", "\nExample:\n  hmm verify runs/mbpp-test")
    .action(async (dir: string | undefined, { json }: { json?: boolean }) => {
      const { verify } = await import("../evidence/verify.js");
      const { announceLatest } = await import("../report/latest.js");
      const { renderVerification } = await import("../report/verify.js");
      const result = await verify(dir ?? announceLatest());
      print(json ? JSON.stringify(result, null, 2) : renderVerification(result));
      process.exitCode = result.passed ? 0 : 1;
    });
}
