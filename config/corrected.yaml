# The affected experiments as the paper's text and the original definitions have them.
# docs/guides/audit.md gives the reason for each value. The rest comes from config.yaml.
study: corrected

options:
  ete_hist: {replace: false}
  te_ksg: &strict {jitter: 1.0e-8, margin: 0.0}
  ctir: *strict
  pi: {include_self: false, margin: null}
  si1: &never_itself {exclude: self}
  si2: *never_itself
  ccm: *never_itself
# Above every seed in perturbation_options, so that no two draws coincide.
perturbation_seed_step: 10000

# Apart from `system_options` and `overrides`, these entries only choose fewer cells and indices.
experiments:
  linear:
    coupling: {start: 0, stop: 1, step: 0.05}
    methods: &affected [ete_hist, te_ksg, ctir, pi]
  ulam:
    overrides: []
    T: [1000]
    options_at_T: {100000: null}
  henon_uni:
    T: [1000, 10000]
    options_at_T: {100000: null}
    methods: *affected
  henon_identical:
    system_options: {b_x: 0.3, b_y: 0.3}
    coupling_xy: &coarse {start: 0, stop: 0.4, step: 0.02}
    coupling_yx: *coarse
    runs: 3
  henon_different:
    coupling_xy: *coarse
    coupling_yx: *coarse
    runs: 3
    methods: *affected
