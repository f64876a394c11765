import { printable } from "./text.js";

export interface Standing {
  readonly done: number;
  readonly total: number;
  readonly tokens: number;
}

export interface ProgressDisplay {
  update(standing: Standing): void;
  show(text: string): void;
  /** Prints a line above the display. */
  note(text: string): void;
  close(): void;
}

/** Episodes done, tokens so far and time left, on stderr: one live line on a terminal, and a line now and then in a log. */
export function showProgress(stream: NodeJS.WriteStream = process.stderr): ProgressDisplay {
  const live = stream.isTTY && process.env.TERM !== "dumb";
  const width = (): number => (stream.columns || 80) - 1;
  // Spaces wipe the line, so that there is no escape sequence for NO_COLOR to object to.
  const clear = (): string => (live ? `\r${" ".repeat(Math.min(shown.text.length, width()))}\r` : "");
  let first: { at: number; done: number } | null = null;
  let latest = "";
  let shown = { at: -Infinity, text: "" };
  const draw = (): void => {
    stream.write(live ? clear() + latest.slice(0, width()) : `${latest}\n`);
    shown = { at: performance.now(), text: latest };
  };
  const show = (text: string): void => {
    latest = text;
    if (performance.now() - shown.at >= (live ? 100 : 15_000)) draw();
  };
  return {
    show,
    update({ done, total, tokens }) {
      const now = performance.now();
      first ??= { at: now, done };
      // Until something has happened, a wrong address or key gets its one line alone.
      if (done === first.done && tokens === 0) return;
      const pace = done > first.done && done < total ? (now - first.at) / (done - first.done) : null;
      const left = pace === null ? "" : `, about ${duration(pace * (total - done))} left`;
      show(`${done}/${total} episodes, ${tokens.toLocaleString("en-US")} tokens${left}`);
    },
    note(text) {
      stream.write(`${clear()}${printable(text)}\n`);
      if (live) draw();
    },
    close() {
      if (latest !== shown.text) draw();
      if (live && latest) stream.write("\n");
    },
  };
}

export function duration(ms: number): string {
  const seconds = Math.max(1, Math.round(ms / 1000));
  if (seconds < 90) return `${seconds} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
