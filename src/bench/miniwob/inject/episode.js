// Runs in the page: starts an episode as the official driver does, and tells how it stands.
(() => {
  const STYLE = `
    #reward-display, #click-canvas { display: none !important }
    html { overflow: hidden }
    * { caret-color: transparent !important }`;

  hmm.hold = (src) =>
    new Promise((resolve) => {
      const frame = Object.assign(document.createElement("iframe"), { src, onload: () => resolve(frame.focus()) });
      document.body.replaceChildren(frame);
    });

  hmm.start = async (seed) => {
    document.head.append(Object.assign(document.createElement("style"), { textContent: STYLE }));
    core.EPISODE_MAX_TIME = 2 ** 31 - 1;
    Math.seedrandom(seed);
    core.setDataMode("train");
    core.startEpisodeReal();
    do await hmm.settle(1000);
    while (!WOB_TASK_READY);
    // Some pages give an object, whose other fields hold the answer.
    const utterance = core.getUtterance();
    return utterance.utterance ?? utterance;
  };

  /** Lets `ms` of the page's time pass. Gives the raw reward once the episode is over, and null until then. */
  hmm.settle = async (ms) => {
    hmm.pass(ms);
    for (const animation of document.getAnimations()) {
      if (animation.effect.getComputedTiming().endTime < Infinity) animation.finish();
    }
    if (WOB_DONE_GLOBAL) return WOB_RAW_REWARD_GLOBAL;
    await Promise.allSettled(pictures().map((src) => Object.assign(new Image(), { src }).decode()));
    return null;
  };

  /** Pictures arrive in real time, and one that is late would move what stands after it. */
  function pictures() {
    const styles = [...document.body.querySelectorAll("*")].map((element) => getComputedStyle(element));
    const named = styles.flatMap((style) => /url\("(.*?)"\)/.exec(style.content + style.backgroundImage)?.[1] ?? []);
    return [...new Set([...named, ...[...document.images].map((image) => image.src)])];
  }

  // The browser has one clipboard, through which an episode could paste what another had copied.
  let clipboard = "";
  for (const type of ["copy", "cut"])
    addEventListener(type, () => (clipboard = String(getSelection()) || clipboard), true);
  addEventListener(
    "paste",
    (event) => {
      event.preventDefault();
      event.stopPropagation();
      document.execCommand("insertText", false, clipboard);
    },
    true,
  );

  // To follow a link would lose the episode.
  navigation.addEventListener("navigate", (event) => event.hashChange || event.preventDefault());
})();
