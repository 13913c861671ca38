# The study of Edinburgh, Eglen and Ercole (2021), with the settings that give their numbers.
# Every key is described in config/README.md.
study: paper

methods: [te_hist, ete_hist, te_ksg, ctir, egc, nlgc, pi, si1, si2, ccm]
runs: 10
shard_points: 60000000
# Only for the target `calibration`, which measures the error rates of `analyse`.
calibration_runs: 400
# Each run has 132 null tests.
calibration_tail_runs: 800

options:
  all: {standardise: false, tau: 1, seed: 2212}
  te_hist: {m: 1, bins: 8}
  ete_hist: {m: 1, bins: 8, shuffles: 10, replace: true}
  te_ksg: {m: 1, k: 4, jitter: 0.0, margin: 1.0e-16}
  ctir: {max_lag: 5, k: 4, jitter: 0.0, margin: 1.0e-16}
  egc: {neighbourhoods: 100, min_neighbours: 20}
  nlgc: {width: 0.05}
  pi: {neighbours: 1, horizon: 1, include_self: true, margin: 1.0e-16}
  si1: {neighbours: 20, exclude: first}
  si2: {neighbours: 20, exclude: first}
  ccm: {tolerance: 0.05, segments: 40, exclude: first}

perturbation_options:
  scale_x: {factor: 10}
  scale_y: {factor: 10}
  round_x: {decimals: 1}
  round_y: {decimals: 1}
  round_both: {decimals: 2}
  missing_10: {seed: 1020}
  missing_20: {seed: 1122}
  noise_both: {sd: 0.1, seed: 0}
  noise_x: {sd: 1.0, seed: 102}
  noise_y: {sd: 1.0, seed: 204}
# The published values use one mask or noise draw for all runs.
perturbation_seed_step: 0

experiments:
  linear:
    system: linear
    T: [10000]
    coupling: {start: 0, stop: 1, step: 0.01}
    options:
      all: {m: 2}
      ctir: {max_lag: 20}
      egc: {neighbourhoods: 20, radius: 0.8}
      nlgc: {centres: 10}
      pi: {m: 1, neighbours: 10}
      si1: {neighbours: 10}
      si2: {neighbours: 30}

  ulam:
    system: ulam
    T: [1000, 100000]
    coupling: {start: 0, stop: 1, step: 0.01}
    options:
      all: {m: 1}
      egc: {radius: 0.5}
      nlgc: {centres: 50}
    options_at_T:
      100000:
        egc: {radius: 0.2}
    # At these couplings, and nowhere else, the published histogram values were cut another way.
    overrides:
      - T: 100000
        coupling: {start: 0.16, stop: 0.24, step: 0.01}
        options: &cut_once {all: {partition: series}}
      - {T: 100000, coupling: {start: 0.46, stop: 0.74, step: 0.01}, options: *cut_once}
      - {T: 100000, coupling: {start: 0.81, stop: 0.84, step: 0.01}, options: *cut_once}

  ulam_perturbed:
    system: ulam
    T: [1000]
    coupling: {start: 0, stop: 1, step: 0.01}
    perturbations:
      - standardise
      - scale_x
      - scale_y
      - round_x
      - round_y
      - round_both
      - missing_10
      - missing_20
      - noise_both
      - noise_x
      - noise_y
    options:
      all: {m: 1}
      egc: {radius: 0.5}
      nlgc: {centres: 50}

  henon_uni:
    system: henon_uni
    T: [1000, 10000, 100000]
    coupling: {start: 0, stop: 1, step: 0.01}
    options:
      all: {m: 2}
      egc: {radius: 0.5}
      nlgc: {centres: 50}
    options_at_T:
      10000:
        egc: {radius: 0.3}
      100000:
        egc: {radius: 0.2}
        nlgc: {centres: 100}

  henon_identical:
    system: henon_bi
    # The paper's Table 2 says 0.3, but its results are those of 0.1.
    system_options: {b_x: 0.1, b_y: 0.1}
    T: [10000]
    coupling_xy: {start: 0, stop: 0.4, step: 0.01}
    coupling_yx: {start: 0, stop: 0.4, step: 0.01}
    options:
      all: {m: 2}
      egc: {radius: 0.6}
      nlgc: {centres: 10}
      si2: {neighbours: 100}

  henon_different:
    system: henon_bi
    system_options: {b_x: 0.3, b_y: 0.1}
    T: [10000]
    coupling_xy: {start: 0, stop: 0.4, step: 0.01}
    coupling_yx: {start: 0, stop: 0.4, step: 0.01}
    options:
      all: {m: 2}
      egc: {radius: 0.6}
      nlgc: {centres: 10}
      si2: {neighbours: 100}

# Only for the target `tende`, which measures estimators of transfer entropy against the truth.
tende:
  methods: [tende, te_ksg, gaussian]
  options: {}
  runs: 5
  T: 10000
  coupling: {linear: 0.5, threshold: 0}
  couplings: [0, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875, 1]
  lengths: [500, 1000, 3000, 10000, 30000]
  channels: [4, 12, 35]
  independent_T: 1200
  # The path or URL of Santa Fe data set B, which is not ours to distribute.
  santa_fe: null
  # Of the numbers that are used, and not of the file.
  santa_fe_sha256: e5a13b08e2ceba96976eca2316e828e0bc8a002de432aad63635cb0129ddf55d
  source_histories: [2, 4, 6, 8, 10]
  target_history: 2

# Only for the target `scorecard`. Indices have the library's defaults, not the options above.
scorecard:
  methods:
    [te_hist, ete_hist, te_ksg, ctir, egc, nlgc, pi, si1, si2, ccm, granger,
     te_ksg2, te_kernel, te_ordinal]
  options: {}
  T: 1000
  surrogates: 19
  runs: {values: 40, errors: 200, power: 100, robustness: 10, cost: 5}
  lengths: [100, 200, 500, 1000, 2000]
  noise: [0, 0.25, 0.5, 1, 2]
  cost_lengths: [1000, 10000, 30000]
  # Couplings run from the weakest to the strongest, and stop short of synchrony.
  systems:
    linear:
      driver: y
      couplings: [0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1]
      none: 0
      weak: 0.15
      strong: 0.5
    threshold:
      driver: x
      couplings: [2, 1.75, 1.5, 1.25, 1, 0.5, 0, -1]
      none: 100
      weak: 1.25
      strong: 0
    ulam:
      driver: x
      couplings: [0.02, 0.04, 0.07, 0.1, 0.13, 0.25, 0.35, 0.5]
      none: 0
      weak: 0.02
      strong: 0.4
    henon_uni:
      driver: x
      couplings: [0.03, 0.06, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6]
      none: 0
      weak: 0.05
      strong: 0.3
      options: &two_steps {all: {m: 2}, egc: {radius: 1.0}}
    henon_bi:
      system_options: {b_x: 0.3, b_y: 0.1}
      couplings: [0.01, 0.04, 0.07, 0.1]
      options: *two_steps
  robustness:
    couplings: [0.05, 0.1, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.65, 0.7, 0.75, 0.9, 0.95, 1]
    long_T: 10000
    families:
      scaling: [standardise, scale_x, scale_y]
      rounding: [round_x, round_y, round_both]
      missing: [missing_10, missing_20]
      noise: [noise_both, noise_x, noise_y]

# Only for the target `networks`.
networks:
  systems:
    [linear, curved, products, chain, logistic, lorenz96, henon_chain,
     shared_season, shared_trend, shared_shocks]
  size: 10
  T: 500
  sizes: [5, 20]
  lengths: [200, 1500]
  runs: {base: 10, sizes: 3, lengths: 3}
  methods:
    whichway:
      function: whichway.studies.networks.ours:links
      options: {max_delay: 5, control: fdr}
    whichway_linear:
      function: whichway.studies.networks.ours:links
      options: {max_delay: 5, control: fdr, nonlinear: false}
    var:
      function: whichway.studies.networks.var:links
      options: {max_delay: 5}
    pcmci:
      function: whichway.studies.networks.pcmci:links
      options: {max_delay: 5}
      requires: tigramite
    pcmci_plus:
      function: whichway.studies.networks.pcmci:links_plus
      options: {max_delay: 5}
      requires: tigramite
