$schema: https://json-schema.org/draft/2020-12/schema
description: The key `networks` of a config; docs/guides/networks-benchmark.md explains it.
type: object
additionalProperties: false
properties:
  systems: {type: array, items: {type: string}, minItems: 1, uniqueItems: true}
  size: {$ref: "#/$defs/size"}
  T: {$ref: "#/$defs/count"}
  sizes: {type: array, items: {$ref: "#/$defs/size"}}
  lengths: {type: array, items: {$ref: "#/$defs/count"}}
  runs:
    type: object
    propertyNames: {enum: [base, sizes, lengths]}
    additionalProperties: {$ref: "#/$defs/count"}
  methods:
    type: object
    propertyNames: {type: string, pattern: "^[A-Za-z][A-Za-z0-9_]*$"}
    additionalProperties:
      type: [object, "null"]
      additionalProperties: false
      required: [function]
      properties:
        function: {type: string}
        options: {type: object}
        requires: {type: string, pattern: '^\w+$'}

$defs:
  count: {type: integer, minimum: 1}
  size: {type: integer, minimum: 4}
