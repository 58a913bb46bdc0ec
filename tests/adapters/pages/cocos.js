globalThis.start = (cc, renderer = "CANVAS") => {
  const canvas = document.body.appendChild(document.createElement("canvas"));
  Object.assign(canvas, { id: "game", width: 320, height: 240 });

  function build() {
    const scene = new cc.Scene();
    const sheet = cc.textureCache.addImage("sheet.png");
    cc.spriteFrameCache.addSpriteFrame(new cc.SpriteFrame(sheet, cc.rect(16, 0, 16, 16)), "walk-2");
    const hero = new cc.Sprite("#walk-2");
    hero.attr({ x: 40, y: 50 });
    hero.setName("hero");

    const group = new cc.Node();
    group.attr({ x: 100, y: 20, scale: 2 });
    const turned = new cc.Sprite("block.png");
    turned.attr({ x: 10, y: 5, rotation: 90, color: cc.color(255, 128, 0), opacity: 128 });
    group.addChild(turned);

    const hidden = new cc.Node();
    hidden.visible = false;
    hidden.addChild(new cc.Sprite("block.png"));

    const panel = new cc.LayerColor(cc.color(0, 0, 255), 50, 20);
    panel.attr({ x: 10, y: 100 });
    const dot = new cc.DrawNode();
    dot.drawDot(cc.p(200, 100), 5, cc.color(0, 255, 0));
    const score = new cc.LabelTTF("Score 7", "monospace", 16, cc.size(80, 20));
    score.attr({ x: 45, y: 210 });

    for (const node of [hero, group, hidden, panel, dot, score]) scene.addChild(node);
    addEventListener("keydown", () => hero.runAction(cc.moveBy(10, 600, 0)));
    cc.director.runScene(scene);
  }

  cc.game.run({ id: "game", frameRate: 60, renderMode: renderer === "CANVAS" ? 1 : 2 }, () => {
    cc.view.setDesignResolutionSize(320, 240, cc.ResolutionPolicy.SHOW_ALL);
    cc.loader.load(["block.png", "sheet.png"], build);
  });
};
