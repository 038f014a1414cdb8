description: Seven strategies on tables and abstracts with a rare class.
task:
  - {name: abalone19, table: "wider_sets:keel", arguments: {name: abalone19}, as_is: true}
  - {name: yeast6, table: "wider_sets:keel", arguments: {name: yeast6}, as_is: true}
  - {name: page-blocks0, table: "wider_sets:keel", arguments: {name: page-blocks0}, as_is: true}
  - {name: hiva, table: "wider_sets:guyon", arguments: {name: hiva}, as_is: true}
  - {name: sylva, table: "wider_sets:guyon", arguments: {name: sylva}, as_is: true}
  - {name: nagtegaal, table: "wider_sets:texts", arguments: {name: nagtegaal}, as_is: true}
  - {name: kitchenham, table: "wider_sets:texts", arguments: {name: kitchenham}, as_is: true}
classifier: [linear, rf]
metric: "wider_parts:score"
n_initial: 50
budget: 500
steps: 10
replicates: 5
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
  - {name: committee, use: qbc_vote, arguments: {members: [linear, 5-nn, 21-nn, rf]}}
  - k_centre
  - {name: BADGE, use: "wider_parts:badge"}
  - {name: CLUE, use: "wider_parts:clue"}
  - {name: TypiClust, use: "wider_parts:typiclust"}
