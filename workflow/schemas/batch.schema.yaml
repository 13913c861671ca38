$schema: https://json-schema.org/draft/2020-12/schema
description: The settings of the target `batch`; docs/guides/batch.md explains them.
type: object
additionalProperties: false
required: [groups]
properties:
  groups:
    type: object
    minProperties: 1
    maxProperties: 20
    additionalProperties:
      type: [string, array, object]
      minLength: 1
      minItems: 1
      minProperties: 1
      items: {$ref: "#/$defs/path"}
      additionalProperties: {$ref: "#/$defs/path"}
  paired: {type: boolean}
  options:
    type: [object, "null"]
    additionalProperties: false
    properties:
      sheet: {type: string}
      separator: {type: string}
      decimal: {enum: [".", ","]}
      header: {type: integer, minimum: 0}
      columns: {type: array, items: {$ref: "#/$defs/column"}, minItems: 2}
      time: {$ref: "#/$defs/column"}
      trial: {$ref: "#/$defs/column"}
      where: {$ref: "#/$defs/column"}
      condition: {type: [string, array], items: {$ref: "#/$defs/column"}}
      shape: {enum: [columns, long, across, months]}
      missing: {type: [string, number, array], items: {type: [string, number]}}
      alpha: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}
      seed: {type: integer, minimum: 0}
      delay: {type: integer, minimum: 1}
      max_delay: {type: integer, minimum: 1, maximum: 1000}
      history: {type: integer, minimum: 1, maximum: 200}
      trend: {type: integer, minimum: 0, maximum: 20}
      season: {type: number, minimum: 0}
      stride: {type: integer, minimum: 1}
      logarithm: {type: boolean}
      nonlinear: {type: boolean}
    not: {required: [delay, max_delay]}

$defs:
  path: {type: string, minLength: 1}
  column: {type: [string, integer]}
