import { pageGlobal } from "./hooks.js";
import { assetName, DEGREES, hexColour, hundredths, packColour } from "./values.js";

// Nothing here constructs a three.js object: each would take its UUID from the game's random stream.

/** @typedef {{node: any, group: string, x: number, y: number, z: number, d: number}} Placed */
/** @typedef {Record<string, string | number | boolean>} ThreeObject */

const MAX_VISITED = 20000;
const MAX_LISTED = 120;
/** @type {WeakMap<object, number>} */
const radii = new WeakMap();
/** @type {WeakMap<object, string>} */
const classNames = new WeakMap();

/** @param {any} scene */
export function countNodes(scene) {
  const nodes = [scene];
  for (let i = 0; i < nodes.length && nodes.length < MAX_VISITED; i++) {
    for (const child of nodes[i].children) nodes.push(child);
  }
  return nodes.length;
}

/** @param {any} camera */
export function describeCamera(camera) {
  const m = camera.matrixWorld.elements;
  /** @type {ThreeObject} */
  const described = {
    type: typeOf(camera),
    x: hundredths(m[12]),
    y: hundredths(m[13]),
    z: hundredths(m[14]),
    yaw: yawOf(-m[8], -m[10]),
    pitch: Math.round(Math.atan2(-m[9], Math.hypot(m[8], m[10])) * DEGREES),
  };
  if (typeof camera.fov === "number") described.fov = Math.round(camera.fov);
  return described;
}

/**
 * @param {any} scene
 * @param {any} camera
 * @param {{width: number, height: number}} canvas in CSS pixels
 */
export function listThreeObjects(scene, camera, canvas) {
  const placed = placeAll(scene, camera.matrixWorld.elements);
  placed.sort((p, q) => p.d - q.d || p.x - q.x || p.y - q.y || p.z - q.z);
  /** @type {ThreeObject[]} */
  const objects = [];
  let total = 0;
  for (let first = 0, end = 1; first < placed.length; first = end++) {
    while (end < placed.length && samePlace(placed[first], placed[end])) end++;
    total += 1;
    if (total <= MAX_LISTED) objects.push(describe(placed.slice(first, end), camera, canvas));
  }
  return { total, objects };
}

/**
 * @param {any} scene
 * @param {ArrayLike<number>} eye the camera's world matrix
 */
function placeAll(scene, eye) {
  /** @type {Placed[]} */
  const placed = [];
  let visited = 0;
  /** @type {(node: any, group: string) => void} */
  const visit = (node, group) => {
    visited += 1;
    if (visited > MAX_VISITED || node.visible === false) return;
    if (isDrawn(node)) {
      const m = node.matrixWorld.elements;
      const x = hundredths(m[12]);
      const y = hundredths(m[13]);
      const z = hundredths(m[14]);
      const d = Math.sqrt((x - eye[12]) ** 2 + (y - eye[13]) ** 2 + (z - eye[14]) ** 2);
      if (Number.isFinite(d)) placed.push({ node, group, x, y, z, d });
    }
    for (const child of node.children) visit(child, node !== scene && node.name ? node.name : group);
  };
  visit(scene, "");
  return placed;
}

/** @param {any} node */
function isDrawn(node) {
  return node.material ? node.material.visible !== false : node.map !== undefined;
}

/**
 * @param {Placed} p
 * @param {Placed} q
 */
function samePlace(p, q) {
  return p.x === q.x && p.y === q.y && p.z === q.z;
}

/**
 * @param {Placed[]} parts the meshes at one position; the first speaks for all
 * @param {any} camera
 * @param {{width: number, height: number}} canvas
 */
function describe(parts, camera, canvas) {
  const { node, group, x, y, z, d } = parts[0];
  /** @type {ThreeObject} */
  const object = { type: node.isInstancedMesh ? "InstancedMesh" : typeOf(node) };
  if (node.name) object.name = node.name;
  if (group) object.group = group;
  if (node.geometry) object.geo = typeOf(node.geometry);
  object.x = x;
  object.y = y;
  object.z = z;
  const radius = hundredths(parts.reduce((widest, part) => Math.max(widest, worldRadius(part.node)), 0));
  if (radius) object.r = radius;
  const m = node.matrixWorld.elements;
  const yaw = yawOf(m[8], m[10]);
  if (yaw) object.yaw = yaw;
  object.d = hundredths(d);
  addScreenPosition(object, m, camera, canvas);
  addMaterial(object, Array.isArray(node.material) ? node.material[0] : (node.material ?? node));
  if (node.isInstancedMesh) object.n = node.count;
  if (parts.length > 1) object.parts = parts.length;
  return object;
}

/**
 * @param {number} x of the direction faced
 * @param {number} z
 */
function yawOf(x, z) {
  const yaw = Math.round(Math.atan2(x, z) * DEGREES);
  return yaw === -180 ? 180 : yaw;
}

/**
 * @param {ThreeObject} object
 * @param {ArrayLike<number>} m its world matrix
 * @param {any} camera
 * @param {{width: number, height: number}} canvas
 */
function addScreenPosition(object, m, camera, canvas) {
  const v = camera.matrixWorldInverse.elements;
  const p = camera.projectionMatrix.elements;
  const x = v[0] * m[12] + v[4] * m[13] + v[8] * m[14] + v[12];
  const y = v[1] * m[12] + v[5] * m[13] + v[9] * m[14] + v[13];
  const z = v[2] * m[12] + v[6] * m[13] + v[10] * m[14] + v[14];
  const w = p[3] * x + p[7] * y + p[11] * z + p[15];
  if (!(w > 0)) {
    object.off = true;
    return;
  }
  const across = (p[0] * x + p[4] * y + p[8] * z + p[12]) / w;
  const up = (p[1] * x + p[5] * y + p[9] * z + p[13]) / w;
  object.sx = Math.round(((1 + across) / 2) * canvas.width);
  object.sy = Math.round(((1 - up) / 2) * canvas.height);
  if (Math.abs(across) > 1 || Math.abs(up) > 1) object.off = true;
}

/**
 * @param {ThreeObject} object
 * @param {any} material
 */
function addMaterial(object, material) {
  const colour = material?.color;
  // Recent releases store linear values, which `getHex` turns back into the colour the game wrote.
  if (colour?.isColor) object.col = hexColour(colour.getHex());
  else if (colour) object.col = hexColour(packColour(colour.r * 255, colour.g * 255, colour.b * 255));
  const texture = material?.map;
  const name = texture && assetName(texture.name || texture.image?.src || "");
  if (name) object.tex = name;
}

/** @param {any} node */
function worldRadius(node) {
  if (!node.geometry) return 0;
  const m = node.matrixWorld.elements;
  const stretch = Math.max(
    m[0] * m[0] + m[1] * m[1] + m[2] * m[2],
    m[4] * m[4] + m[5] * m[5] + m[6] * m[6],
    m[8] * m[8] + m[9] * m[9] + m[10] * m[10],
  );
  return Math.sqrt(stretch) * (node.geometry.boundingSphere?.radius ?? measureRadius(node.geometry)) || 0;
}

/**
 * `computeBoundingSphere` would store its result, and ray casts would then use it after the geometry changed.
 * @param {any} geometry
 */
function measureRadius(geometry) {
  let radius = radii.get(geometry);
  if (radius === undefined) {
    const points = pointsOf(geometry);
    const centre = [0, 1, 2].map((axis) => {
      const low = points.reduce((least, point) => Math.min(least, point[axis]), Infinity);
      const high = points.reduce((most, point) => Math.max(most, point[axis]), -Infinity);
      return (low + high) / 2;
    });
    const reach = (/** @type {number[]} */ [x, y, z]) =>
      Math.hypot(x - centre[0], y - centre[1], z - centre[2]);
    radius = points.reduce((most, point) => Math.max(most, reach(point)), 0);
    radii.set(geometry, radius);
  }
  return radius;
}

/**
 * @param {any} geometry
 * @returns {number[][]}
 */
function pointsOf(geometry) {
  const position = geometry.attributes?.position;
  if (position?.getX) {
    return Array.from({ length: position.count }, (_, i) => [
      position.getX(i),
      position.getY(i),
      position.getZ(i),
    ]);
  }
  return (geometry.vertices ?? []).map((/** @type {any} */ { x, y, z }) => [x, y, z]);
}

/**
 * Old releases have no `type`, so the class is looked up in their global.
 * @param {any} instance
 * @returns {string}
 */
function typeOf(instance) {
  if (typeof instance.type === "string") return instance.type;
  const prototype = Object.getPrototypeOf(instance);
  let name = classNames.get(prototype);
  if (name === undefined) {
    name = nearestClass(prototype, pageGlobal("THREE") ?? {});
    classNames.set(prototype, name);
  }
  return name;
}

/**
 * @param {object | null} prototype
 * @param {Record<string, any>} three
 * @returns {string}
 */
function nearestClass(prototype, three) {
  if (!prototype) return "Object3D";
  const name = Object.keys(three).find((key) => three[key]?.prototype === prototype);
  return name ?? nearestClass(Object.getPrototypeOf(prototype), three);
}
