/** The rules' own random numbers, so that nothing the screen does can change a game. */
export class Dice {
  /** @param {number} seed */
  constructor(seed) {
    this.state = seed | 1;
  }

  fraction() {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return (this.state >>> 0) / 2 ** 32;
  }

  /** @param {number} low @param {number} high */
  between(low, high) {
    return low + (high - low) * this.fraction();
  }

  /** @param {number} count */
  below(count) {
    return Math.floor(this.fraction() * count);
  }

  /** @template T @param {T[]} items */
  shuffled(items) {
    const left = [...items];
    return items.map(() => left.splice(this.below(left.length), 1)[0]);
  }
}
