import type { ModelManifest } from '../convert/manifest';
import type { Tensors } from '../model-runner';

/** The graph's inputs for rope: its cosines and sines as [position, pair]. */
export function ropeTables({ rope, headSize }: ModelManifest, positions: number): Tensors {
  const pairs = headSize / 2;
  // The models were trained with angles in single precision.
  const angle = (index: number): number =>
    Math.fround(Math.floor(index / pairs) * Math.fround(rope.frequencies[index % pairs] ?? 0));
  const table = (wave: (angle: number) => number): Tensors[string] => ({
    data: Float32Array.from({ length: positions * pairs }, (_, index) => rope.amplitude * wave(angle(index))),
    dims: [positions, pairs],
  });
  return { cosines: table(Math.cos), sines: table(Math.sin) };
}
