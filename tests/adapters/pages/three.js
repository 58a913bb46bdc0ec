globalThis.start = (THREE) => {
  const renderer = new THREE.WebGLRenderer();
  renderer.setSize(320, 240);
  renderer.autoClear = false;
  document.body.append(renderer.domElement);
  document.body.insertAdjacentHTML(
    "beforeend",
    `<p id="score" style="position: absolute; margin: 0; left: 10px; top: 20px">Score 7</p>
     <p hidden>Game over</p>`,
  );

  const camera = new THREE.PerspectiveCamera(90, 320 / 240);
  camera.position.set(0, 0, 10);
  const scene = new THREE.Scene();
  const ball = (color, parent = scene) => {
    const mesh = new THREE.Mesh(new THREE.SphereGeometry(1), new THREE.MeshBasicMaterial({ color }));
    parent.add(mesh);
    return mesh;
  };

  const hero = new THREE.Group();
  hero.name = "hero";
  hero.position.set(5, 0, 0);
  hero.rotation.y = Math.PI / 2;
  scene.add(hero);
  ball(0xff8000, hero).name = "body";
  ball(0x0000ff, hero).scale.setScalar(2);

  const behind = ball(0x00ff00);
  behind.position.set(0, 0, 13);
  behind.frustumCulled = false;
  behind.material.map = new THREE.TextureLoader().load("block.png");
  ball(0xffffff).visible = false;
  const crowd = new THREE.InstancedMesh(new THREE.BoxGeometry(2, 2, 1), new THREE.MeshBasicMaterial(), 3);
  crowd.position.set(0, 20, 0);
  scene.add(crowd);

  const overlay = new THREE.Scene();
  overlay.add(new THREE.Mesh(new THREE.PlaneGeometry(0.1, 0.1)));
  const flat = new THREE.OrthographicCamera(-1, 1, 1, -1, -1, 1);

  let speed = 0;
  addEventListener("keydown", () => {
    speed = 0.1;
  });
  renderer.setAnimationLoop(() => {
    hero.position.x += speed;
    renderer.clear();
    renderer.render(scene, camera);
    renderer.render(overlay, flat);
  });
};
