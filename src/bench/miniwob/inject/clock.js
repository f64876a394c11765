// Runs in the page before its own scripts. Time passes only when hmm says so, which makes an episode the same on a
// loaded machine as on an idle one, and makes waiting for an animation cost nothing.
(() => {
  const START = Date.UTC(2017, 0, 1, 12);
  const FRAME_MS = 16;
  const timers = new Map();
  const realFrame = requestAnimationFrame;
  let now = 0;
  let lastId = 0;

  function schedule(callback, delay, args, repeats) {
    const period = Math.max(1, Number(delay) || 0);
    timers.set(++lastId, { run: () => callback(...args), due: now + period, period, repeats });
    return lastId;
  }

  function pass(ms) {
    const end = now + ms;
    for (;;) {
      const [id, timer] = [...timers].sort(([, a], [, b]) => a.due - b.due)[0] ?? [];
      if (!timer || timer.due > end) break;
      now = timer.due;
      if (timer.repeats) timer.due += timer.period;
      else timers.delete(id);
      try {
        timer.run();
      } catch (error) {
        reportError(error);
      }
    }
    now = end;
  }

  const cancel = (id) => void timers.delete(id);
  performance.now = () => now;
  Date.now = () => START + now;
  Object.assign(window, {
    setTimeout: (callback, delay, ...args) => schedule(callback, delay, args, false),
    setInterval: (callback, delay, ...args) => schedule(callback, delay, args, true),
    requestAnimationFrame: (callback) => schedule(() => callback(now), FRAME_MS, [], false),
    clearTimeout: cancel,
    clearInterval: cancel,
    cancelAnimationFrame: cancel,
    Date: new Proxy(Date, { construct: (Real, args) => new Real(...(args.length > 0 ? args : [Real.now()])) }),
    hmm: { pass, frame: () => new Promise(realFrame) },
  });
})();
