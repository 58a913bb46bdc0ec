/**
 * @typedef {object} Mario
 * @property {{ Level: number[][], Data: number[][], XMario: number, YMario: number }} GlobalMapState
 * @property {{ Level: number, Road: number }} MapTile
 */

// The world map depends on the seed, so the start steps ask which way level 1-1 lies from where Mario stands.
Reflect.set(window, "__keyTowardsFirstLevel", () => {
  /** @type {Mario} */
  const { GlobalMapState, MapTile } = Reflect.get(window, "Mario");
  const { Level: tiles, Data: data, XMario, YMario } = GlobalMapState;
  const moves = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  /** @type {{ x: number, y: number, firstKey: string | null }[]} */
  const queue = [{ x: Math.floor(XMario / 16), y: Math.floor(YMario / 16), firstKey: null }];
  const seen = new Set();
  for (const { x, y, firstKey } of queue) {
    const tile = tiles[x]?.[y];
    if (tile === MapTile.Level && data[x][y] === 1) return firstKey;
    if (seen.has(`${x},${y}`) || (firstKey && tile !== MapTile.Road)) continue;
    seen.add(`${x},${y}`);
    for (const [key, [dx, dy]] of Object.entries(moves)) {
      queue.push({ x: x + dx, y: y + dy, firstKey: firstKey ?? key });
    }
  }
  return null;
});
