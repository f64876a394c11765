import type { ArmSettings } from "../arms/settings.js";

/** An arm's settings at one point of the search. Its name comes from its fingerprint. */
export interface Version {
  readonly name: string;
  readonly settings: ArmSettings;
}

/** A change to an arm's file: values by dotted key, and what it rests on. */
export interface Edit {
  readonly set: Readonly<Record<string, unknown>>;
  readonly why: string;
  readonly tasks: readonly string[];
}

/** One settled episode. */
export interface Result {
  readonly task: string;
  readonly solved: boolean;
  readonly tokens: number;
}

/** An episode on train, as a proposer may see it. Of the hidden tests it holds only whether they passed. */
export interface Case extends Result {
  /** How the episode went, from a closed vocabulary. */
  readonly verdict: string;
  readonly trace: string;
}

/** All that the search can do that costs tokens. Each function gives the same answer again after a resume. */
export interface Lab {
  /** The family of each task of these two splits. No other task can be run. */
  readonly train: ReadonlyMap<string, string>;
  readonly validation: ReadonlyMap<string, string>;
  /** One list for each version, in the order of `tasks`. Each round has seeds of its own. */
  measure(versions: readonly Version[], tasks: readonly string[], round: number): Promise<Result[][]>;
  /** Train episodes that have been measured, with their traces. */
  cases(version: Version, tasks: readonly string[], round: number): Promise<Case[]>;
  ask(prompt: string): Promise<string>;
  /** Whether the text gives away part of a task's answer. */
  quotes(text: string): boolean;
  /** The tokens left, after keeping `tokens` back from now on. */
  reserve(tokens: number): number;
}

/** Which settings can matter in this experiment. */
export interface Situation {
  /** The key of the prompts that are in use, such as `prompts.text`. */
  readonly prompts: string;
  readonly page: boolean;
  readonly outsideHost: boolean;
  readonly canStopThinking: boolean;
  /** A scene's grammar is always sent, and so its example never is. */
  readonly underGrammar: boolean;
}

export interface Brief {
  readonly incumbent: Version;
  readonly situation: Situation;
  readonly cases: readonly Case[];
  /** Edits of earlier rounds, each with what became of it. */
  readonly earlier: readonly { readonly edit: Edit; readonly fate: string }[];
  readonly ask: Lab["ask"];
}

export interface Strategy {
  readonly goal: "tokens" | "success";
  /** The most promising first. Invalid and repeated edits are weeded out afterwards. */
  propose(brief: Brief): Promise<Edit[]>;
}

/** The next call could take the search past its limit. */
export class OutOfBudget extends Error {}
