// An extractor for `runner` that gives its usual state for each moment of a plan.
(raw, memory, info) => {
  const [WIDTH, GROUND_Y, FOX_X, STEP_MS] = [960, 396, 190, 16];
  const [APEX, GRAVITY, JUMP_SPEED, DIVE_SPEED] = [150, 0.75, 15, 14];
  const FOXES = ["124x72", "124x76", "124x36"];
  const SPRITES = {
    "60x44": { hazard: "rock", pace: 1 },
    "52x72": { hazard: "stump", pace: 1 },
    "116x40": { hazard: "log", pace: 1 },
    "68x84": { hazard: "toadstool", pace: 1 },
    "56x56": { hazard: "tumbleweed", pace: 1.3 },
    "76x52": { hazard: "jay", pace: 1.15, flying: true },
    "72x196": { hazard: "bats", pace: 1.15, flying: true },
    "40x40": { points: 10, pace: 1 },
    "48x48": { points: 50, pace: 1 },
  };

  const things = [];
  let [groundX, foxHeight, ducking] = [undefined, 0, false];
  for (const { x, y, w, h } of raw) {
    const size = `${w}x${h}`;
    if (size === "960x104") groundX ??= x;
    else if (FOXES.includes(size)) [foxHeight, ducking] = [GROUND_Y - (y + h), size === "124x36"];
    else if (SPRITES[size])
      things.push({ ...SPRITES[size], ahead: x + w / 2 - FOX_X, height: GROUND_Y - (y + h / 2) });
  }

  // Counted in whole frames, since two reads may be a millisecond apart.
  const frame = Math.floor(info.nowMs / STEP_MS);
  if (groundX !== undefined && memory.groundX !== undefined && frame > memory.frame) {
    memory.pixels = 0.9 * (memory.pixels ?? 0) + ((memory.groundX - groundX + WIDTH) % WIDTH);
    memory.frames = 0.9 * (memory.frames ?? 0) + frame - memory.frame;
    memory.rising = foxHeight > memory.foxHeight;
  }
  Object.assign(memory, { frame, groundX, foxHeight });
  const speed = (memory.pixels > 0 ? memory.pixels / memory.frames : 7) / STEP_MS;

  function foxAt(atMs) {
    let height = foxHeight;
    let rise =
      height > 0 ? (memory.rising ? 1 : -1) * Math.sqrt(2 * GRAVITY * Math.max(0, APEX - height)) : 0;
    const inForce = (ms) => info.pending?.findLast(({ inMs }) => inMs < ms)?.action ?? info.held;
    for (let ms = STEP_MS - (info.nowMs % STEP_MS); ms <= atMs; ms += STEP_MS) {
      const action = inForce(ms);
      if (action === "duck" && height > 0) rise = Math.min(rise, -DIVE_SPEED);
      else if (action === "jump" && height === 0) rise = JUMP_SPEED;
      height = Math.max(0, height + rise - GRAVITY / 2);
      rise = height > 0 ? rise - GRAVITY : 0;
    }
    const stepsLeft = (rise + Math.sqrt(rise * rise + 2 * GRAVITY * height)) / GRAVITY;
    return {
      ducking: info.slots ? inForce(atMs) === "duck" : ducking,
      landsInMs: Math.round(stepsLeft * STEP_MS),
    };
  }

  function stateAt(atMs) {
    let [hazard, prize] = [null, null];
    for (const thing of things) {
      const inMs = Math.round(thing.ahead / (speed * thing.pace) - atMs);
      // Of an arc of embers, only the highest counts.
      const needsJump = thing.height > (thing.points === 50 ? 125 : 165);
      if (thing.hazard && inMs > -params.passedMs)
        hazard ??= { kind: thing.hazard, flying: thing.flying === true, inMs };
      else if (thing.points && needsJump && inMs > params.reachMs && !(prize?.inMs <= inMs))
        prize = { points: thing.points, inMs };
    }
    return { fox: foxAt(atMs), hazard, prize };
  }

  return { ...stateAt(info.lagMs), slots: info.slots?.map(stateAt) };
};
