/** As safetensors names them. */
export const FLOAT_TYPES = ['BF16', 'F16', 'F32'] as const;
export type FloatType = (typeof FLOAT_TYPES)[number];

export const BYTES_OF: Readonly<Record<FloatType, number>> = { BF16: 2, F16: 2, F32: 4 };

let halfValues: Float32Array | undefined;

/** Widens little-endian floats of any type. `bytes` must start at a multiple of their size. */
export function toFloat32(bytes: Uint8Array, type: FloatType): Float32Array {
  const count = bytes.length / BYTES_OF[type];
  if (type === 'F32') return new Float32Array(bytes.buffer, bytes.byteOffset, count);
  const narrow = new Uint16Array(bytes.buffer, bytes.byteOffset, count);
  const wide = new Float32Array(count);
  if (type === 'BF16') {
    const bits = new Uint32Array(wide.buffer);
    for (let i = 0; i < count; i++) bits[i] = (narrow[i] ?? 0) << 16;
  } else {
    const values = (halfValues ??= Float32Array.from({ length: 1 << 16 }, (_, bits) => halfValue(bits)));
    for (let i = 0; i < count; i++) wide[i] = values[narrow[i] ?? 0] ?? 0;
  }
  return wide;
}

function halfValue(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}
