# A few of the paper's cells, enough for every figure and table. The rest comes from config.yaml.
# The uneven choices are cells for which there are reference values to verify against.
study: quick

runs: [4, 5, 8]
calibration_runs: 5
calibration_tail_runs: 1

experiments:
  linear:
    coupling: {start: 0, stop: 1, step: 0.1}
  ulam:
    coupling: &ulam_couplings [0, 0.1, 0.18, 0.3, 0.4, 0.5, 0.67, 0.82, 0.9, 1]
  ulam_perturbed:
    coupling: *ulam_couplings
  henon_uni:
    coupling: [0, 0.15, 0.3, 0.45, 0.6, 0.7, 0.85, 1]
  henon_identical:
    coupling_xy: [0, 0.09, 0.16, 0.25, 0.35]
    coupling_yx: [0.02, 0.08, 0.16, 0.25, 0.35]
  henon_different:
    coupling_xy: [0, 0.06, 0.12, 0.25, 0.38]
    coupling_yx: [0, 0.1, 0.21, 0.3, 0.38]

# Every output of the target `tende`, with too little training for its accuracy to mean anything.
tende:
  options: {steps: 100, folds: 2}
  runs: 2
  T: 600
  couplings: [0, 0.5]
  lengths: [300, 600]
  channels: [2]
  independent_T: 300
  source_histories: [2, 4]

scorecard:
  T: 500
  runs: {values: 4, errors: 6, power: 3, robustness: 3, cost: 2}
  lengths: [100, 500]
  noise: [0, 1]
  cost_lengths: [500, 2000]
  systems: {threshold: null, ulam: null}
  robustness: {couplings: [0.1, 0.4, 0.7], long_T: 2000}

networks:
  systems: [chain, curved, shared_season]
  size: 4
  T: 200
  sizes: [5]
  lengths: []
  runs: {base: 2, sizes: 1}
  methods: {whichway_linear: null, pcmci_plus: null}
