# ibgamer golden docs/examples/runner.golden.yaml [--engine mlp]
format: 1
subject: { game: runner }

cases:
  - name: ducks under bats
    input:
      fox: &running { ducking: false, landsInMs: 0 }
      hazard: { kind: bats, flying: true, inMs: 200 }
      prize: null
    expect: { action: duck }

  - name: jumps over a rock
    input:
      fox: *running
      hazard: { kind: rock, flying: false, inMs: 310 }
      prize: null
    expect: { action: jump }

  - name: leaves a prize when there is no room to land
    input:
      fox: *running
      hazard: { kind: stump, flying: false, inMs: 600 }
      prize: { points: 50, inMs: 300 }
    expect: { action: { $oneOf: [run, duck] } }
