description: Margin and diversity in batches of 100.
task:
  - {name: letter, table: "wider_sets:keel", arguments: {name: letter}, as_is: true}
  - {name: penbased, table: "wider_sets:keel", arguments: {name: penbased}, as_is: true}
  - {name: optdigits, table: "wider_sets:keel", arguments: {name: optdigits}, as_is: true}
  - {name: texture, table: "wider_sets:keel", arguments: {name: texture}, as_is: true}
  - {name: satimage, table: "wider_sets:keel", arguments: {name: satimage}, as_is: true}
  - {name: segment, table: "wider_sets:keel", arguments: {name: segment}, as_is: true}
  - {name: abalone19, table: "wider_sets:keel", arguments: {name: abalone19}, as_is: true}
  - {name: yeast6, table: "wider_sets:keel", arguments: {name: yeast6}, as_is: true}
  - {name: page-blocks0, table: "wider_sets:keel", arguments: {name: page-blocks0}, as_is: true}
  - {name: hiva, table: "wider_sets:guyon", arguments: {name: hiva}, as_is: true}
  - {name: sylva, table: "wider_sets:guyon", arguments: {name: sylva}, as_is: true}
  - {name: banking77-minilm, table: "wider_sets:features", arguments: {name: banking77}, n_initial: 154, as_is: true}
  - {name: trec6-minilm, table: "wider_sets:features", arguments: {name: trec6}, as_is: true}
  - {name: reuters-r8-minilm, table: "wider_sets:features", arguments: {name: reuters-r8}, as_is: true}
  - {name: 20newsgroups-minilm, table: "wider_sets:features", arguments: {name: 20newsgroups}, as_is: true}
  - {name: fashion_mnist, table: "wider_sets:features", arguments: {name: fashion_mnist}, as_is: true}
  - {name: mnist, table: "wider_sets:features", arguments: {name: mnist}, as_is: true}
classifier: linear
metric: "wider_parts:score"
n_initial: 50
budget: 500
steps: 5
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
  - margin
  - k_centre
  - {name: BADGE, use: "wider_parts:badge"}
  - {name: CLUE, use: "wider_parts:clue"}
  - {name: TypiClust, use: "wider_parts:typiclust"}
