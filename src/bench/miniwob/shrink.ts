import { PNG } from "pngjs";

/** A smaller PNG, each of whose pixels is the mean of those that it covers. */
export function shrink(png: Buffer, factor: number): Buffer {
  const large = PNG.sync.read(png);
  const small = new PNG({ width: Math.round(large.width * factor), height: Math.round(large.height * factor) });
  const sums = new Float32Array(small.data.length);
  const weights = new Float32Array(small.data.length);
  for (let from = 0; from < large.data.length; from++) {
    const [x, y] = [(from >> 2) % large.width, Math.floor((from >> 2) / large.width)];
    const to = (Math.floor((y + 0.5) * factor) * small.width + Math.floor((x + 0.5) * factor)) * 4 + (from & 3);
    sums[to] = (sums[to] ?? 0) + (large.data[from] ?? 0);
    weights[to] = (weights[to] ?? 0) + 1;
  }
  small.data.set(sums.map((sum, at) => Math.round(sum / (weights[at] || 1))));
  return PNG.sync.write(small);
}
