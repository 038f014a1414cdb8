description: The benchmark's protocol on six synthetic tables, which are never ranked with the real ones.
task:
  - {table: $ALNB_PUBLIC_TABLES/banana.libsvm, sha256: "5e29d8d1c7ce4333a20db5d1742ec769c5b19ac5c95208ec6b9ea3934df0eaa1", as_is: true}
  - {table: $ALNB_PUBLIC_TABLES/checkerboard.libsvm, sha256: "248e720e47caa65bad739fa231f6c96f155fc9727829dc9d008663675d104d31", as_is: true}
  - {table: $ALNB_PUBLIC_TABLES/ex8a.libsvm, sha256: "831d50cfb2ca2b0bb0da551e5baad82be816467db8f6ae97f7039e5356db3fa3", as_is: true}
  - {table: $ALNB_PUBLIC_TABLES/ex8b.libsvm, sha256: "6e6e4fd65f665119a320ea42e8eb8106048929641d8e1388bfe5ded743107e54", as_is: true}
  - {table: $ALNB_PUBLIC_TABLES/gcloudb.libsvm, sha256: "71a3f5c3bb327cc22b0724fdcd5fd5e6dc08bf26bdc542922e010d52838fa864", as_is: true}
  - {table: $ALNB_PUBLIC_TABLES/gcloudub.libsvm, sha256: "6afa2a61dbcf814da2f29badca27aa61ec3aba4a2e12662322ae8bea54e62e1a", as_is: true}
classifier:
  - {name: Ridge LogReg, use: logreg, arguments: {logreg_c: 1}}
  - rf
  - {name: RBF SVM, use: "benchmark_parts:LogisticSVC", arguments: {C: 1, gamma: auto, scale: 0.03}}
n_initial: 20
budget: 200
steps: 40
replicates: 25
test_share: 0.4
max_pool: 1000
max_test: 2000
n_random: 3
n_trees: 100
forest: r
zone: false
optimum_sets: 0
methods:
  - margin
  - qbc
  - qbc_vote
  - density_weighted
  - k_centre
  - {name: BADGE, use: "skactiveml.pool:Badge"}
  - {name: CLUE, use: "skactiveml.pool:Clue"}
  - {name: FALCUN, use: "skactiveml.pool:Falcun"}
  - {name: TypiClust, use: "skactiveml.pool:TypiClust"}
