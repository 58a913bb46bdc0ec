// built/ is from: esbuild src/main.ts --bundle --minify --charset=utf8 --sourcemap --outfile=built/game.min.mjs
export interface Crate {
  weight: number;
}

export function heaviestCrate(crates: Crate[]): number {
  const sorted = crates.sort((one, other) => other.weight - one.weight);
  return sorted[0].weight;
}
