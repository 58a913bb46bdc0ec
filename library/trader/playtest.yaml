format: 1

invariants:
  - name: money is never negative
    always: raw.credits >= 0 && raw.savings >= 0
  - name: fuel stays within the tank
    always: raw.fuel >= 0 && raw.fuel <= raw.terms.tank
  - name: the hull is never better than new
    always: raw.hull <= raw.gear.plating.power
  - name: the cargo fits the hold
    always: raw.load <= raw.gear.hold.power
  - name: no port bids more than it asks
    never: raw.asks.some((ask, good) => raw.ports[raw.at].bids[good] > ask)
  - name: no gear is weaker than a cheaper model
    page: true
    never: >-
      Object.values(catalogue).some((models) =>
        models.some((one) => models.some((other) => one.price > other.price && one.power < other.power)))

milestones:
  - { name: the first refit, reached: "Object.values(raw.gear).some((part) => part.tier > 0)" }
  - { name: the best gun, reached: raw.gear.gun.tier === 3 }
  - { name: a dreadnought beaten, reached: "raw.beaten[3] > 0" }
  - { name: half a million, reached: score >= 500000 }
  - { name: the last day, reached: raw.day >= raw.terms.lastDay }

thresholds:
  minWinSeconds: 150
  minLossSeconds: 3
