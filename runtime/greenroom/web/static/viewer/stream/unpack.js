// Reads the meshes that packing.py writes.

/**
 * @typedef {{ rows: number, bytes: number, low: number[], step: number[] }} Layout
 * @typedef {Record<string, { width: number, values: Float32Array }>} Arrays
 */

/**
 * @param {ArrayBuffer} buffer
 * @returns {{ facts: unknown, meshes: Record<string, Arrays> }}
 */
export function unpack(buffer) {
  let offset = 4 + new DataView(buffer).getUint32(0, true);
  /** @type {{ facts: unknown, meshes: Record<string, Record<string, Layout>> }} */
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, offset - 4)));
  /** @type {Record<string, Arrays>} */
  const meshes = {};
  for (const [mesh, layouts] of Object.entries(header.meshes)) {
    meshes[mesh] = {};
    for (const [name, layout] of Object.entries(layouts)) {
      const width = layout.low.length;
      meshes[mesh][name] = { width, values: restore(new Uint8Array(buffer, offset), layout) };
      offset += layout.rows * width * layout.bytes;
    }
  }
  return { facts: header.facts, meshes };
}

/** @type {(planes: Uint8Array, layout: Layout) => Float32Array} */
function restore(planes, { rows, bytes, low, step }) {
  const values = new Float32Array(rows * low.length);
  const mask = 256 ** bytes - 1;
  for (let column = 0; column < low.length; column++) {
    let level = 0;
    for (let row = 0; row < rows; row++) {
      for (let byte = 0; byte < bytes; byte++) level += planes[(column * bytes + byte) * rows + row] << (8 * byte);
      level &= mask;
      values[row * low.length + column] = low[column] + level * step[column];
    }
  }
  return values;
}
