import type { TaskRow } from "../differ.js";
import type { Pack, Played, TaskData } from "../html/data.js";
import { html } from "../html/markup.js";
import type { Texts } from "../messages.js";
import { choiceOf, fill, find, menu, onClick } from "./dom.js";
import { episodes } from "./episodes.js";
import { request } from "./said.js";

const FRAME = html`<header><h2 id="opened"></h2><span class="repeats"></span>
<span class="pager"><button data-move="-1">Previous</button><button data-move="1">Next</button><button data-close>Close</button></span></header>
<div class="episodes" tabindex="0" role="region" aria-label="Episodes"></div>`;

/** Opens a task's episodes over the page. The address follows, so that a link can lead to a task. */
export function mountViewer({ arms, rows }: TaskData, listed: () => readonly TaskRow[]): void {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.setAttribute("aria-labelledby", "opened");
  fill(dialog, FRAME);
  let wanted = "";
  let shown: Opened = { attempts: [], repeats: [], texts: () => undefined };
  const draw = (): void => {
    const repeat = shown.repeats[choiceOf(dialog, "repeat")];
    fill(
      find(dialog, ".episodes"),
      episodes(
        arms,
        shown.attempts.filter((it) => it.repeat === repeat),
        shown.texts,
      ),
    );
  };
  const open = async (task: string | null | undefined): Promise<void> => {
    if (!task || positionOf(task, rows) < 0) return;
    wanted = task;
    const opened = await load(positionOf(task, rows));
    if (wanted !== task) return;
    shown = opened;
    fill(find(dialog, "h2"), task);
    fill(find(dialog, ".repeats"), shown.repeats.length > 1 && menu("repeat", "Repeat", shown.repeats.map(String)));
    draw();
    if (!dialog.open) {
      dialog.showModal();
      // So that the arrow keys scroll at once.
      find(dialog, ".episodes").focus();
    }
    find(dialog, ".episodes").scrollTop = 0;
    history.replaceState(null, "", `#${new URLSearchParams({ task })}`);
  };
  const follow = (): Promise<void> => open(new URLSearchParams(location.hash.slice(1)).get("task"));
  onClick(document.body, "task", open);
  onClick(dialog, "move", (step) => {
    const order = positionOf(wanted, listed()) < 0 ? rows : listed();
    open(order[positionOf(wanted, order) + Number(step)]?.task);
  });
  onClick(dialog, "close", () => dialog.close());
  // A request repeats the whole history, so it is drawn only when asked for.
  onClick(dialog, "request", (body, summary) =>
    fill(find(summary.parentElement ?? dialog, "div"), request(body, shown.texts)),
  );
  dialog.addEventListener("change", draw);
  dialog.addEventListener("close", () => history.replaceState(null, "", location.pathname + location.search));
  addEventListener("hashchange", follow);
  follow();
}

interface Opened {
  readonly attempts: readonly Played[];
  readonly repeats: readonly number[];
  readonly texts: Texts;
}

async function load(index: number): Promise<Opened> {
  const { attempts, texts, needs } = await unpack(index);
  const all = Object.assign({}, texts, ...(await Promise.all(needs.map(unpack))).map((pack) => pack.texts));
  const repeats = [...new Set(attempts.map(({ repeat }) => repeat))].sort((a, b) => a - b);
  return { attempts, repeats, texts: (hash) => all[hash] };
}

async function unpack(index: number): Promise<Pack> {
  const bytes = Uint8Array.from(atob(find(document, `#pack-${index}`).textContent), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function positionOf(task: string, rows: readonly TaskRow[]): number {
  return rows.findIndex((row) => row.task === task);
}
