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
  const clear = live ? "\r\x1b[K" : "";
  let first: { at: number; done: number } | null = null;
  let latest = "";
  let shown = { at: -Infinity, text: "" };
  const draw = (): void => {
    shown = { at: performance.now(), text: latest };
    stream.write(live ? clear + latest.slice(0, (stream.columns || 80) - 1) : `${latest}\n`);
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
      stream.write(`${clear}${printable(text)}\n`);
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
