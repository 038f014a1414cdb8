description: Seven strategies on texts as TF-IDF vectors.
task:
  - {name: banking77, table: "wider_sets:texts", arguments: {name: banking77}, n_initial: 154, as_is: true}
  - {name: trec6, table: "wider_sets:texts", arguments: {name: trec6}, as_is: true}
  - {name: reuters-r8, table: "wider_sets:texts", arguments: {name: reuters-r8}, as_is: true}
  - {name: 20newsgroups, table: "wider_sets:texts", arguments: {name: 20newsgroups}, as_is: true}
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
