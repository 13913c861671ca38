$schema: https://json-schema.org/draft/2020-12/schema
description: >-
  The shape of a study; config/README.md explains the keys. Names of systems, perturbations,
  indices and options are checked against the code, in whichway.studies.experiments.settings.
type: object
additionalProperties: false
required:
  - study
  - methods
  - runs
  - shard_points
  - options
  - perturbation_options
  - perturbation_seed_step
  - calibration_runs
  - calibration_tail_runs
  - experiments
  - tende
properties:
  study: {type: string, pattern: '^\w[\w.-]*$'}
  published: {type: [string, "null"], minLength: 1}
  only: {$ref: "#/$defs/names", minItems: 1}
  methods: {$ref: "#/$defs/names", minItems: 1}
  runs: {$ref: "#/$defs/runs"}
  shard_points: {type: integer, minimum: 1}
  options: {$ref: "#/$defs/options_by_name"}
  perturbation_options: {$ref: "#/$defs/options_by_name"}
  perturbation_seed_step: {type: integer, minimum: 0}
  calibration_methods: {$ref: "#/$defs/names", minItems: 1}
  calibration_runs: {type: integer, minimum: 1}
  calibration_tail_runs: {type: integer, minimum: 1}
  experiments:
    type: object
    minProperties: 1
    propertyNames: {type: string, pattern: '^\w+$'}
    additionalProperties: {$ref: "#/$defs/experiment"}
  # Checked in whichway.plugins.entries, which `whichway analyse` uses too.
  plugins: {}
  # Checked against scorecard.schema.yaml.
  scorecard: {type: object}
  # Checked against networks.schema.yaml.
  networks: {type: object}
  # Checked against batch.schema.yaml.
  batch: {type: object}
  tende:
    type: object
    additionalProperties: false
    properties:
      methods: {$ref: "#/$defs/names", minItems: 1, items: {enum: [tende, te_ksg, gaussian]}}
      options:
        type: object
        additionalProperties: false
        properties:
          variant: {type: string}
          recipe: {type: string}
          skip: {type: string}
          folds: {type: integer, minimum: 2}
          steps: {type: [integer, "null"], minimum: 1}
      runs: {type: integer, minimum: 1}
      T: {type: integer, minimum: 1}
      coupling:
        type: object
        additionalProperties: false
        properties: {linear: {type: number}, threshold: {type: number}}
      couplings: {type: array, items: {type: number}, minItems: 1, uniqueItems: true}
      lengths: {$ref: "#/$defs/counts"}
      channels: {$ref: "#/$defs/counts", items: {minimum: 2}}
      independent_T: {type: integer, minimum: 1}
      santa_fe: {type: [string, "null"], minLength: 1}
      santa_fe_sha256: {type: string, pattern: "^[0-9a-f]{64}$"}
      source_histories: {$ref: "#/$defs/counts"}
      target_history: {type: integer, minimum: 1}

$defs:
  counts: {type: array, items: {type: integer, minimum: 1}, minItems: 1, uniqueItems: true}
  names: {type: array, items: {type: string}, uniqueItems: true}
  runs:
    type: [integer, array]
    minimum: 1
    items: {type: integer, minimum: 0}
    minItems: 1
    uniqueItems: true
  options_by_name: {type: object, additionalProperties: {type: object}}
  couplings:
    type: [array, object]
    items: {type: number}
    minItems: 1
    uniqueItems: true
    additionalProperties: false
    required: [start, stop, step]
    properties:
      start: {type: number}
      stop: {type: number}
      step: {type: number, exclusiveMinimum: 0}
  experiment:
    type: object
    additionalProperties: false
    required: [system, T]
    properties:
      system: {type: string}
      system_options: {type: object}
      T: {$ref: "#/$defs/counts"}
      coupling: {$ref: "#/$defs/couplings"}
      coupling_xy: {$ref: "#/$defs/couplings"}
      coupling_yx: {$ref: "#/$defs/couplings"}
      runs: {$ref: "#/$defs/runs"}
      methods: {$ref: "#/$defs/names", minItems: 1}
      perturbations: {$ref: "#/$defs/names"}
      options: {$ref: "#/$defs/options_by_name"}
      options_at_T:
        type: object
        additionalProperties:
          type: [object, "null"]
          additionalProperties: {type: object}
      overrides:
        type: array
        items:
          type: object
          additionalProperties: false
          required: [T, coupling, options]
          properties:
            T: {type: integer, minimum: 1}
            coupling: {$ref: "#/$defs/couplings"}
            options: {$ref: "#/$defs/options_by_name"}
