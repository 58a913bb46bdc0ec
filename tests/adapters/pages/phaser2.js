globalThis.start = (Phaser, renderer = "CANVAS") => {
  let hero;
  const game = new Phaser.Game(320, 240, Phaser[renderer], "", {
    preload() {
      game.load.image("block", "block.png");
      game.load.spritesheet("sheet", "sheet.png", 16, 16);
      game.load.tilemap("level", null, "0,-1,1\n1,1,-1", Phaser.Tilemap.CSV);
    },
    create() {
      const map = game.add.tilemap("level", 16, 16);
      map.addTilesetImage("sheet");
      map.createLayer(0);

      hero = game.add.sprite(40, 50, "sheet", 1);
      hero.name = "hero";
      game.physics.arcade.enable(hero);

      const group = game.add.group();
      group.position.set(100, 20);
      const block = group.create(10, 5, "block");
      block.scale.set(2, 1);
      block.angle = 30;
      block.tint = 0xff8000;
      group.create(0, 0, "block").kill();
      game.add.sprite(0, 0, "block").visible = false;
      game.add.text(5, 200, "Score 7", { font: "16px monospace" });

      game.input.keyboard.addKey(Phaser.Keyboard.RIGHT).onDown.add(() => {
        hero.body.velocity.x = 60;
      });
      globalThis.drawn = [game.rnd.frac(), game.rnd.frac()];
    },
  });
};
