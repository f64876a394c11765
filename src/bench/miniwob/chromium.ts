import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import type { Browser } from "playwright-core";
import { messageOf, UsageError } from "../../config/errors.js";
import { SCALE } from "./tab.js";

/** The headless shell is the same engine without the browser's own windows, and starts several times faster. */
const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** `given` is a path, or a name on PATH. */
export function findChromium(given: string | undefined): string {
  const folders = given?.includes("/") ? ["."] : (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const paths = (given ? [given] : NAMES).flatMap((name) => folders.map((folder) => resolve(folder, name)));
  const found = paths.find(isProgram);
  if (found) return found;
  if (given) throw new UsageError(`the setting "browser" names ${given}, which is no program`);
  throw new UsageError(
    'no Chromium on PATH: install it (apt-get install chromium), or set "browser" in a --config file',
  );
}

/** Chromium is driven through a pipe, and exits when that closes: so it ends with hmm, however hmm ends. */
export async function launch(
  path: string,
  { proxy, sandboxed }: { proxy: string; sandboxed: boolean },
): Promise<Browser> {
  const { chromium } = await import("playwright-core");
  // Chromium's own sandbox refuses to start as root.
  const chromiumSandbox = sandboxed && process.getuid?.() !== 0;
  const launched = chromium.launch({
    executablePath: path,
    chromiumSandbox,
    args: [
      `--proxy-server=${proxy}`,
      "--proxy-bypass-list=<-loopback>",
      // Where the scale is only emulated, a screenshot changes it for a moment, and the next click may land elsewhere.
      `--force-device-scale-factor=${SCALE}`,
      "--disable-gpu",
      "--disable-quic",
      "--disable-smooth-scrolling",
    ],
    // With no action to scroll, a scroll bar is how a list is scrolled.
    ignoreDefaultArgs: ["--hide-scrollbars"],
    // The first Ctrl-C lets the episodes under way finish.
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  });
  return launched.catch((error: unknown) => {
    const fix = chromiumSandbox ? "; where its sandbox cannot work, as in most containers, add --sandbox none" : "";
    throw new UsageError(`cannot start ${path} (${messageOf(error).split("\n")[0]})${fix}`);
  });
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
