globalThis.start = async (PIXI) => {
  const modern = PIXI.VERSION.startsWith("8");
  const options = { width: 320, height: 240 };
  const app = modern ? new PIXI.Application() : new PIXI.Application(options);
  if (modern) await app.init(options);
  document.body.append(modern ? app.canvas : app.view);
  const load = (file) => (PIXI.Assets ? PIXI.Assets.load(file) : PIXI.Texture.from(file));
  const block = await load("block.png");

  class Hero extends PIXI.Sprite {}
  const hero = new Hero(block);
  hero.position.set(40, 50);
  hero[modern ? "label" : "name"] = "hero";

  const group = new PIXI.Container();
  group.position.set(100, 20);
  group.scale.set(2);
  group.alpha = 0.5;
  const turned = group.addChild(new PIXI.Sprite(block));
  turned.position.set(10, 5);
  turned.rotation = Math.PI / 6;
  turned.tint = 0xff8000;

  const hidden = new PIXI.Container();
  hidden.visible = false;
  hidden.addChild(new PIXI.Sprite(block));

  const bar = new PIXI.Graphics();
  if (modern) bar.rect(-15, -5, 30, 10).fill(0x00ff00);
  else bar.beginFill(0x00ff00).drawRect(-15, -5, 30, 10).endFill();
  bar.position.set(200, 100);

  const score = modern ? new PIXI.Text({ text: "Score 7" }) : new PIXI.Text("Score 7");
  score.position.set(5, 200);
  app.stage.addChild(hero, group, hidden, bar, score);

  addEventListener("keydown", () => {
    app.ticker.add(() => {
      hero.x += 1;
    });
  });
};
