// The same picture of 64 by 32 under each kind of context: red over blue on the left, then a band of
// alternating black and white columns, then green, which a key turns yellow.
globalThis.start = (kind) => {
  const statistics = document.body.appendChild(document.createElement("canvas"));
  Object.assign(statistics, {
    width: 200,
    height: 200,
    style: "position: absolute; width: 9px; height: 9px",
  });
  const canvas = document.body.appendChild(document.createElement("canvas"));
  Object.assign(canvas, {
    width: 64,
    height: 32,
    style: "position: absolute; left: 10px; top: 20px; width: 128px",
  });
  const context = canvas.getContext(kind);
  const target = context.createFramebuffer?.();

  function fill(x, y, width, height, [red, green, blue]) {
    if (kind === "2d") {
      context.fillStyle = `rgb(${red * 255} ${green * 255} ${blue * 255})`;
      context.fillRect(x, y, width, height);
      return;
    }
    // A game that left its own target bound is entitled to find it so.
    if (frames > 0 && context.getParameter(context.FRAMEBUFFER_BINDING) !== target)
      throw new Error("unbound");
    context.bindFramebuffer(context.FRAMEBUFFER, null);
    context.enable(context.SCISSOR_TEST);
    context.scissor(x, 32 - y - height, width, height);
    context.clearColor(red, green, blue, 1);
    context.clear(context.COLOR_BUFFER_BIT);
    context.bindFramebuffer(context.FRAMEBUFFER, target);
  }

  let frames = 0;
  let pressed = false;
  addEventListener("keydown", () => {
    pressed = true;
  });
  requestAnimationFrame(function draw() {
    fill(0, 0, 16, 16, [1, 0, 0]);
    fill(0, 16, 16, 16, [0, 0, 1]);
    for (let x = 16; x < 32; x++) fill(x, 0, 1, 32, x % 2 ? [1, 1, 1] : [0, 0, 0]);
    fill(32, 0, 32, 32, [pressed ? 1 : 0, 1, 0]);
    frames += 1;
    requestAnimationFrame(draw);
  });
};
