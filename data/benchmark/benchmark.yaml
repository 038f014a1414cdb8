description: Nine strategies on 23 real tables, under three classifiers.
task:
  - {table: $ALNB_PUBLIC_TABLES/appendicitis.libsvm, sha256: "50b0bea51c188bd769319150e4b52bdb0b9d9144851bee1babfeac3533236c5f", as_is: true}
  - {table: $ALNB_PUBLIC_TABLES/australian.libsvm, sha256: "2cd070cb79b304b9f2397c04799fd49553a57caf5e8a14c13d99622886998e41", as_is: true}
  - {table: $ALNB_PUBLIC_TABLES/breast.libsvm, sha256: "0e990f7fff974197e2c942d6c54b2316a0e9a6282336846ff19b8cd2ef463e47", as_is: true}
  - {table: $ALNB_PUBLIC_TABLES/clean1.libsvm, sha256: "5f6fabcba1ae2bc906916beee6a3c39a59c65231c04f8cd40488374418d191d2", as_is: true}
  - {table: $ALNB_PUBLIC_TABLES/diabetes.libsvm, sha256: "2dca3b76a3d138de239bd5a24ff9703530a74064ae2569e06b3274c0e7262074", as_is: true}
  - {table: $ALNB_PUBLIC_TABLES/german.libsvm, sha256: "e461161650598fda2988f2a4c3b592634bbcae1c0eec382c94ceda5f30d4dab4", as_is: true}
  - {table: $ALNB_PUBLIC_TABLES/haberman.libsvm, sha256: "83577dadf4451e7b163b2fb944273e4a8648b8a73960aa56066a1d5c0ed70bdd", as_is: true}
  - {table: $ALNB_PUBLIC_TABLES/heart.libsvm, sha256: "671652b87f81e679315026d3582ff2c6f6d50b4c20e026050a0dc2200a9a7e2f", as_is: true}
  - {table: $ALNB_PUBLIC_TABLES/ionosphere.libsvm, sha256: "c4f7fb384c95f758fbc92e06652b952cdf906e28707a5f24ab5b1d691d9296e3", as_is: true}
  - {table: $ALNB_PUBLIC_TABLES/mammographic.libsvm, sha256: "df438dab48f576b2ad85a4aa0d46c811e8bb55622a0f1675b03029dde3220914", as_is: true}
  - {table: $ALNB_PUBLIC_TABLES/parkinsons.libsvm, sha256: "aec5103b7edf76c4ad8ef851fc266db3e45d05c0a11810b4b7ae7fff30290d37", as_is: true}
  - {table: $ALNB_PUBLIC_TABLES/phishing.libsvm, sha256: "d04532820d4decc40a699f8e3e98a9fd3841934fb11f6704017e4191ae177543", as_is: true}
  - {table: $ALNB_PUBLIC_TABLES/phoneme.libsvm, sha256: "ac22caf09e9f5fa54c6433d2f9ae59f7682fb1ff3ea0a400a12f324aaeffe17f", as_is: true}
  - {table: $ALNB_PUBLIC_TABLES/sonar.libsvm, sha256: "5d820b62d9873f13b283738971b02aef67900fcd98b310c8e77eca3d0dc53daa", as_is: true}
  - {table: $ALNB_PUBLIC_TABLES/spambase.libsvm, sha256: "2b402a28eba6efeebed937eb9e68d286f59080b854a49820fede46c284b55846", as_is: true}
  - {table: $ALNB_PUBLIC_TABLES/splice.libsvm, sha256: "a2d597dff4e95ee6a5e153571b7126b798130e27ed1812b2b892860f55bc8c04", as_is: true}
  - {table: $ALNB_PUBLIC_TABLES/tictactoe.libsvm, sha256: "e2bd8dd47d38e8df822e4c69d9179642eacf064c4ef30a23808f4199c8cd6428", as_is: true}
  - {table: $ALNB_PUBLIC_TABLES/wdbc.libsvm, sha256: "66704dc3f9630f2589f6297e3a75af6b62a2f6db14f2a097c4ee9e4441b57636", as_is: true}
  - {name: anes96, table: "benchmark_parts:shipped", arguments: {name: anes96}, as_is: true}
  - {name: digits, table: "benchmark_parts:shipped", arguments: {name: digits}, as_is: true}
  - {name: fair, table: "benchmark_parts:shipped", arguments: {name: fair}, as_is: true}
  - {name: progression, table: "benchmark_parts:shipped", arguments: {name: diabetes}, as_is: true}
  - {name: randhie, table: "benchmark_parts:shipped", arguments: {name: randhie}, as_is: true}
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
