import { type Difference, differences } from "../config/objects.js";

type Arm = Readonly<Record<string, unknown>>;

interface Design {
  readonly experiment: object;
  readonly arms: Readonly<Record<string, Arm>>;
}

/** The first setting in which two runs differ: of the experiment, or of one of these arms where both have it. */
export function firstDifference(left: Design, right: Design, arms: readonly string[]): Difference | undefined {
  const ofArms = arms.flatMap((name) => {
    const [one, other] = [left.arms[name], right.arms[name]];
    return one && other ? differences(binding(one), binding(other), [name]) : [];
  });
  return differences(left.experiment, right.experiment)[0] ?? ofArms[0];
}

function binding({ settings, control, development }: Arm): object {
  return { ...(settings as object), control, development };
}
