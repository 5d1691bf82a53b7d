/** The Hadamard matrix of a size that is a power of two, scaled to be a rotation. It is its own inverse. */
export function hadamardMatrix(size: number): Float32Array {
  const matrix = Float32Array.from({ length: size * size }, (_, i) =>
    i % (size + 1) === 0 ? 1 / Math.sqrt(size) : 0,
  );
  mixBlocks(matrix, size);
  return matrix;
}

/** Multiplies each block of `size` values by the unscaled Hadamard matrix, in place. They grow by √size. */
export function mixBlocks(values: Float32Array, size: number): void {
  for (let half = 1; half < size; half *= 2) {
    for (let start = 0; start < values.length; start += 2 * half) {
      for (let i = start; i < start + half; i++) {
        const a = values[i] ?? 0;
        const b = values[i + half] ?? 0;
        values[i] = a + b;
        values[i + half] = a - b;
      }
    }
  }
}
