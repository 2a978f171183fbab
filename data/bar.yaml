# yaml-language-server: $schema=../schemas/bar.schema.json
# The pass bar of the synthetic sample, for its second model.
groups:
  non-recall: [trick_a, trick_b, kept_out, out_of_scope, regression]

cutoffs: { recall: 0.90, non-recall: 0.95 }

criteria:
  - { in: non-recall, minAgreement: 0.99 }
  - { in: recall, minAgreement: 0.987 } # the reference's agreement with itself on the first model
  - { each: category, notLenientAt: 0.05 }
  - { in: kept_out, maxLenient: 1 }
