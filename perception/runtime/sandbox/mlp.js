// The MLP student. ibgamer/distill/features.py is the same encoding in Python.

/**
 * One fact about the value at `path`, which takes one or more inputs of the network.
 * @typedef {object} Feature
 * @property {(string | number)[]} path
 * @property {(string | number)[]} [minus] the path of a number that is taken from it
 * @property {"present" | "flag" | "number" | "length" | "category"} kind
 * @property {number[]} [edges] an input for each span between them, rising from 0 to 1 across it
 * @property {string[]} [values] an input for each
 */

/**
 * @typedef {object} Model
 * @property {string[]} actions
 * @property {Feature[]} features
 * @property {{weights: number[][], biases: number[]}[]} layers `weights` has a row for each input
 */

/** A number in the path reads a list's item or a string's character. @param {any} state @param {Feature["path"]} path */
function valueAt(state, path) {
  let value = state;
  for (const key of path) {
    if (typeof key === "number") {
      if (typeof value === "string") value = Array.from(value);
      if (!Array.isArray(value)) return null;
    } else if (typeof value !== "object" || !value || Array.isArray(value) || !Object.hasOwn(value, key)) {
      return null;
    }
    value = value[key];
  }
  return value ?? null;
}

/** @param {Feature[]} features @param {unknown} state @param {Float64Array} inputs */
function encode(features, state, inputs) {
  let at = 0;
  for (const { path, minus, kind, edges, values } of features) {
    let value = valueAt(state, path);
    if (kind === "length") value = Array.isArray(value) ? value.length : null;
    if (minus) {
      const other = valueAt(state, minus);
      value = typeof value === "number" && typeof other === "number" ? value - other : null;
    }
    if (edges) {
      for (let span = 1; span < edges.length; span++) {
        const share =
          typeof value === "number" ? (value - edges[span - 1]) / (edges[span] - edges[span - 1]) : 0;
        inputs[at++] = Math.min(1, Math.max(0, share));
      }
    } else if (values) for (const known of values) inputs[at++] = Number(value === known);
    else inputs[at++] = Number(kind === "flag" ? value === true : value !== null);
  }
}

export class Mlp {
  #features;
  #inputs;
  #layers;

  /** @param {Model} model */
  constructor({ features, layers }) {
    this.#features = features;
    this.#inputs = new Float64Array(layers[0].weights.length);
    this.#layers = layers.map(({ weights, biases }) => ({
      weights: Float64Array.from(weights.flat()),
      biases: Float64Array.from(biases),
      sums: new Float64Array(biases.length),
    }));
  }

  /** @param {unknown} state @returns {number[]} in the order of the model's actions */
  logits(state) {
    let inputs = this.#inputs;
    encode(this.#features, state, inputs);
    for (const { weights, biases, sums } of this.#layers) {
      const width = sums.length;
      sums.set(biases);
      for (let from = 0; from < inputs.length; from++) {
        const input = inputs[from];
        // No feature is negative, so this skip is also the hidden layers' ReLU.
        if (input <= 0) continue;
        for (let to = 0, at = from * width; to < width; to++, at++) sums[to] += input * weights[at];
      }
      inputs = sums;
    }
    return Array.from(inputs);
  }

  /** @param {unknown} state */
  probabilities(state) {
    const logits = this.logits(state);
    const most = Math.max(...logits);
    return normalised(logits.map((logit) => Math.exp(logit - most)));
  }
}

/** @param {number[]} weights */
export function normalised(weights) {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}

/** A tie goes to the earlier. @param {number[]} weights */
export function heaviest(weights) {
  return weights.indexOf(Math.max(...weights));
}
