export const BLOCK = 32;
export const BLOCK_BYTES = 2 + BLOCK;

/** ggml's Q8_0: each block of 32 values is a half-precision scale and 32 signed bytes. */
export function quantize(values: Float32Array): Uint8Array {
  const bytes = new Uint8Array((values.length / BLOCK) * BLOCK_BYTES);
  const view = new DataView(bytes.buffer);
  for (let from = 0, to = 0; from < values.length; from += BLOCK, to += BLOCK_BYTES) {
    let largest = 0;
    for (let at = 0; at < BLOCK; at++) largest = Math.max(largest, Math.abs(values[from + at] as number));
    const scale = Math.fround(largest / 127);
    const inverse = scale === 0 ? 0 : Math.fround(1 / scale);
    view.setUint16(to, toHalf(scale), true);
    for (let at = 0; at < BLOCK; at++) {
      const scaled = Math.fround((values[from + at] as number) * inverse);
      // Halves round away from zero, as in C. The store drops the fraction.
      view.setInt8(to + 2 + at, scaled + 0.5 - Number(scaled < 0));
    }
  }
  return bytes;
}

export function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 0x1f;
  const significand = (bits & 0x3ff) + (exponent > 0 ? 0x400 : 0);
  return (bits & 0x8000 ? -1 : 1) * significand * 2 ** (Math.max(exponent, 1) - 25);
}

/** For a value that is not negative. Ties round to even. */
function toHalf(value: number): number {
  const exponent = Math.max(Math.floor(Math.log2(value)), -14);
  const exact = value * 2 ** (10 - exponent);
  const rounded = exact % 2 === 0.5 ? Math.floor(exact) : Math.round(exact);
  return ((exponent + 14) << 10) + rounded;
}
