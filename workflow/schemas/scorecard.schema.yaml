$schema: https://json-schema.org/draft/2020-12/schema
description: The key `scorecard` of a study; docs/guides/scorecard.md explains it.
type: object
additionalProperties: false
properties:
  methods: {$ref: "#/$defs/names", minItems: 1}
  options: {$ref: "#/$defs/options_by_name"}
  T: {type: integer, minimum: 1}
  # With fewer, no p-value could reach 0.05.
  surrogates: {type: integer, minimum: 19}
  runs:
    type: object
    propertyNames: {enum: [values, errors, power, robustness, cost]}
    additionalProperties: {type: integer, minimum: 2}
  lengths: {$ref: "#/$defs/lengths"}
  cost_lengths: {$ref: "#/$defs/lengths", minItems: 2}
  noise: {$ref: "#/$defs/numbers", items: {minimum: 0}}
  systems:
    type: object
    propertyNames: {pattern: '^\w+$'}
    additionalProperties:
      type: [object, "null"]
      additionalProperties: false
      required: [couplings]
      dependentRequired: {driver: [none, weak, strong], none: [driver]}
      properties:
        system: {type: string}
        system_options: {type: object}
        options: {$ref: "#/$defs/options_by_name"}
        driver: {enum: [x, y]}
        couplings: {$ref: "#/$defs/numbers", minItems: 2}
        none: {type: number}
        weak: {type: number}
        strong: {type: number}
  robustness:
    type: object
    additionalProperties: false
    properties:
      couplings: {$ref: "#/$defs/numbers"}
      long_T: {type: integer, minimum: 1}
      families:
        type: object
        propertyNames: {pattern: '^\w+$', not: {const: length}}
        additionalProperties: {type: [array, "null"], items: {type: string}}

$defs:
  names: {type: array, items: {type: string}, uniqueItems: true}
  numbers: {type: array, items: {type: number}, minItems: 1, uniqueItems: true}
  lengths: {$ref: "#/$defs/numbers", items: {type: integer, minimum: 1}}
  options_by_name: {type: object, additionalProperties: {type: object}}
