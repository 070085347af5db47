/** A growing table of floats, for the GPU. */
export class Rows {
  count = 0;
  /** Raised by whoever changes the rows, so that they are uploaded again. */
  version = 0;

  /** @param {number} width floats in a row, a multiple of 4 */
  constructor(width) {
    this.width = width;
    this.data = new Float32Array(width * 4);
  }

  /** Adds a row, and returns its place in data. */
  push() {
    const at = this.count++ * this.width;
    this.data = withRoom(this.data, at + this.width);
    this.version++;
    return at;
  }

  get used() {
    return this.data.subarray(0, this.count * this.width);
  }
}

/** Returns data, or a longer copy. @type {(data: Float32Array<ArrayBuffer>, size: number) => Float32Array<ArrayBuffer>} */
export function withRoom(data, size) {
  if (size <= data.length) return data;
  const grown = new Float32Array(2 ** Math.ceil(Math.log2(size)));
  grown.set(data);
  return grown;
}
