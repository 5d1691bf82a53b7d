import type { ModelManifest } from '../convert/manifest';

/** Rope's sines and cosines as [position, pair], worked out only as far as they are needed. */
export class RopeTable {
  readonly #rope: ModelManifest['rope'];
  readonly pairs: number;
  positions = 0;
  cosines = new Float32Array();
  sines = new Float32Array();

  constructor({ rope, headSize }: ModelManifest) {
    this.#rope = rope;
    this.pairs = headSize / 2;
  }

  cover(positions: number): void {
    if (positions <= this.positions) return;
    const { frequencies, amplitude } = this.#rope;
    // The models were trained with angles in single precision.
    const angle = (index: number): number =>
      Math.fround(Math.floor(index / this.pairs) * Math.fround(frequencies[index % this.pairs] ?? 0));
    this.positions = 2 * positions;
    const length = this.positions * this.pairs;
    this.cosines = Float32Array.from({ length }, (_, index) => amplitude * Math.cos(angle(index)));
    this.sines = Float32Array.from({ length }, (_, index) => amplitude * Math.sin(angle(index)));
  }
}
