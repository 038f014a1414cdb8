description: Why entropy fails, on tables whose classes are merged step by step.
task:
  - {name: letter-2, table: "wider_sets:merged", arguments: {name: letter, n_classes: 2}, as_is: true}
  - {name: letter-3, table: "wider_sets:merged", arguments: {name: letter, n_classes: 3}, as_is: true}
  - {name: letter-4, table: "wider_sets:merged", arguments: {name: letter, n_classes: 4}, as_is: true}
  - {name: letter-6, table: "wider_sets:merged", arguments: {name: letter, n_classes: 6}, as_is: true}
  - {name: letter-10, table: "wider_sets:merged", arguments: {name: letter, n_classes: 10}, as_is: true}
  - {name: letter-26, table: "wider_sets:merged", arguments: {name: letter, n_classes: 26}, as_is: true}
  - {name: penbased-2, table: "wider_sets:merged", arguments: {name: penbased, n_classes: 2}, as_is: true}
  - {name: penbased-3, table: "wider_sets:merged", arguments: {name: penbased, n_classes: 3}, as_is: true}
  - {name: penbased-4, table: "wider_sets:merged", arguments: {name: penbased, n_classes: 4}, as_is: true}
  - {name: penbased-6, table: "wider_sets:merged", arguments: {name: penbased, n_classes: 6}, as_is: true}
  - {name: penbased-10, table: "wider_sets:merged", arguments: {name: penbased, n_classes: 10}, as_is: true}
  - {name: optdigits-2, table: "wider_sets:merged", arguments: {name: optdigits, n_classes: 2}, as_is: true}
  - {name: optdigits-3, table: "wider_sets:merged", arguments: {name: optdigits, n_classes: 3}, as_is: true}
  - {name: optdigits-4, table: "wider_sets:merged", arguments: {name: optdigits, n_classes: 4}, as_is: true}
  - {name: optdigits-6, table: "wider_sets:merged", arguments: {name: optdigits, n_classes: 6}, as_is: true}
  - {name: optdigits-10, table: "wider_sets:merged", arguments: {name: optdigits, n_classes: 10}, as_is: true}
  - {name: texture-2, table: "wider_sets:merged", arguments: {name: texture, n_classes: 2}, as_is: true}
  - {name: texture-3, table: "wider_sets:merged", arguments: {name: texture, n_classes: 3}, as_is: true}
  - {name: texture-4, table: "wider_sets:merged", arguments: {name: texture, n_classes: 4}, as_is: true}
  - {name: texture-6, table: "wider_sets:merged", arguments: {name: texture, n_classes: 6}, as_is: true}
  - {name: texture-10, table: "wider_sets:merged", arguments: {name: texture, n_classes: 10}, as_is: true}
  - {name: texture-11, table: "wider_sets:merged", arguments: {name: texture, n_classes: 11}, as_is: true}
  - {name: satimage-2, table: "wider_sets:merged", arguments: {name: satimage, n_classes: 2}, as_is: true}
  - {name: satimage-3, table: "wider_sets:merged", arguments: {name: satimage, n_classes: 3}, as_is: true}
  - {name: satimage-4, table: "wider_sets:merged", arguments: {name: satimage, n_classes: 4}, as_is: true}
  - {name: satimage-6, table: "wider_sets:merged", arguments: {name: satimage, n_classes: 6}, as_is: true}
  - {name: segment-2, table: "wider_sets:merged", arguments: {name: segment, n_classes: 2}, as_is: true}
  - {name: segment-3, table: "wider_sets:merged", arguments: {name: segment, n_classes: 3}, as_is: true}
  - {name: segment-4, table: "wider_sets:merged", arguments: {name: segment, n_classes: 4}, as_is: true}
  - {name: segment-6, table: "wider_sets:merged", arguments: {name: segment, n_classes: 6}, as_is: true}
  - {name: segment-7, table: "wider_sets:merged", arguments: {name: segment, n_classes: 7}, as_is: true}
classifier: linear
metric: accuracy
n_initial: 50
budget: 500
steps: 10
replicates: 10
test_share: 0.4
max_pool: 1950
max_test: 2000
n_random: 3
n_trees: 100
logreg_c: 1
zone: false
optimum_sets: 0
methods:
  - entropy
  - margin
  - {name: entropy_in_turns, use: "wider_parts:entropy_in_turns"}
  - {name: random_in_turns, use: "wider_parts:random_in_turns"}
  - {name: entropy_rescaled, use: "wider_parts:entropy_rescaled"}
  - {name: faintest, use: "wider_parts:faintest"}
  - {name: entropy_both, use: "wider_parts:entropy_both"}
