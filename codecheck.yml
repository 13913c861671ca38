---
version: https://codecheck.org.uk/spec/config/1.0/

paper:
  title: "Causality indices for bivariate time series data: a comparative review of performance"
  authors:
    - name: Tom Edinburgh
    - name: Stephen J. Eglen
    - name: Ari Ercole
  reference: https://arxiv.org/abs/2104.00718

# `snakemake codecheck --cores 2` makes these; see docs/guides/codecheck.md.
manifest:
  - file: results/paper/figures/figure2.pdf
    comment: "Correlations between the indices, for each system and length of series."
  - file: results/paper/figures/figure3.pdf
    comment: "Linear process: each index against the coupling, with the closed forms dashed."
  - file: results/paper/figures/figure4a.pdf
    comment: "Ulam lattice: each index against the coupling, in both directions."
  - file: results/paper/figures/figure4b.pdf
    comment: "One-way Hénon maps: each net index against the coupling."
  - file: results/paper/figures/figure5a.pdf
    comment: "Identical two-way Hénon maps: each net index over both couplings."
  - file: results/paper/figures/figure5b.pdf
    comment: "Non-identical two-way Hénon maps: each net index over both couplings."
  - file: results/paper/figures/figureS1.pdf
    comment: "Ulam lattice: how each net index on changed series correlates with its baseline."
  - file: results/paper/figures/figureS2a.pdf
    comment: "Ulam lattice: the effect of standardising and scaling."
  - file: results/paper/figures/figureS2b.pdf
    comment: "Ulam lattice: the effect of rounding."
  - file: results/paper/figures/figureS3a.pdf
    comment: "Ulam lattice: the effect of missing values."
  - file: results/paper/figures/figureS3b.pdf
    comment: "Ulam lattice: the effect of observation noise."
  - file: results/paper/tables/table3.csv
    comment: "Ulam lattice: the sensitivity of each net index to length and to each perturbation."
  - file: results/paper/tables/tableS1.csv
    comment: "The options of each index in each experiment."
  - file: results/paper/tables/tableS2.csv
    comment: "The time that each index took. It differs from run to run."
  - file: results/paper/verification.md
    comment: "The comparison with closed forms and with the published numbers."
