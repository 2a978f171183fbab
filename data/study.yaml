# yaml-language-server: $schema=../schemas/study.schema.json
title: A cheap judge for eval grading (synthetic sample)

groups:
  non-recall: [trick_a, trick_b, kept_out, out_of_scope, regression]
prices:
  first: 0.000033
  reference: { recall: 0.0265, non-recall: 0.014 }
evals: 3
instruments: { reference: synthetic-large }
history: false # so that this report is the same in every checkout

comparisons:
  # The first version sent only recall questions to the cheap judge.
  - name: model 1
    reference: model1-reference.jsonl
    candidate: model1-live.jsonl
    cutoffs: { recall: 0.90 }
    alsoAt: [{ recall: 0.95 }]

  # Before widening it, the cheap judge re-graded the other answers offline.
  - name: offline
    reference: model1-reference.jsonl
    candidate: model1-offline.jsonl
    alsoAt: [{ non-recall: 0.90 }, { non-recall: 0.95 }]

  # The check on a second model, against a bar that was written first.
  - name: model 2
    reference: model2-reference.jsonl
    candidate: model2-live.jsonl
    instruments: { candidate: "synthetic-cheap+synthetic-large@*=0.95,recall=0.9" }
    bar: bar.yaml
    recut: { recall: 0.95 }

choices:
  - { in: non-recall, cutoff: 0.95, chosenOn: offline }
  - { in: non-recall, target: 0.99, chosenOn: offline }
  - { in: recall, cutoff: 0.95, chosenOn: [model 1, model 2] }
  - { in: recall, target: 0.987, chosenOn: [model 1, model 2] }
