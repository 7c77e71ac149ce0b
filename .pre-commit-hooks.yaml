- id: rollbook-lint
  name: rollbook lint
  description: Finds randomness, clocks and orderings that no seed controls.
  entry: rollbook lint --gameplay-only
  language: python
  types: [python]
  require_serial: true
