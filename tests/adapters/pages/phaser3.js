globalThis.start = (Phaser, renderer = "CANVAS") => {
  const level = {
    preload() {
      this.load.image("block", "block.png");
      this.load.spritesheet("sheet", "sheet.png", { frameWidth: 16, frameHeight: 16 });
    },
    create() {
      const data = [
        [0, -1, 1],
        [1, 1, -1],
      ];
      const map = this.make.tilemap({ data, tileWidth: 16, tileHeight: 16 });
      map.createLayer(0, map.addTilesetImage("sheet"));

      const hero = this.physics.add.sprite(40, 50, "sheet", 1).setName("hero");
      const block = this.add.image(10, 5, "block").setScale(2, 1).setAngle(30).setTint(0xff8000);
      this.add.container(100, 20, [block, this.add.image(0, 0, "block").setActive(false)]);
      this.add.image(0, 0, "block").setVisible(false);
      this.add.rectangle(200, 100, 30, 10, 0x00ff00);
      this.add.text(5, 200, "Score 7", { fixedWidth: 80, fixedHeight: 20 });

      this.input.keyboard.on("keydown-RIGHT", () => hero.setVelocityX(60));
      this.scene.launch("asleep");
      globalThis.drawn = [Phaser.Math.RND.frac(), Phaser.Math.RND.frac()];
    },
  };
  const asleep = {
    key: "asleep",
    create() {
      this.add.image(1, 1, "block");
      this.scene.sleep();
    },
  };
  new Phaser.Game({
    type: Phaser[renderer],
    width: 320,
    height: 240,
    seed: ["the same in every game"],
    audio: { noAudio: true },
    physics: { default: "arcade" },
    scene: [level, asleep],
  });
};
