# docs/random-tasks.md has the plan.
description: 320 random mixtures and the four reconstructions, under the paper's classifiers.
task:
  - {use: random-1000..1039, bayes_error: 0.02}
  - {use: random-1040..1079, bayes_error: 0.05}
  - {use: random-1080..1119, bayes_error: 0.1}
  - {use: random-1120..1159, bayes_error: 0.15}
  - {use: random-1160..1199, bayes_error: 0.2}
  - {use: random-1200..1239, bayes_error: 0.25}
  - {use: random-1240..1279, bayes_error: 0.3}
  - {use: random-1280..1319, bayes_error: 0.35}
  - sd10
  - sd2
  - sd7
  - sd8
bayes_error: [0.1, 0.2, 0.35]  # of the reconstructions
input_type: continuous
dimension: [2, 10]
classifier: [logreg, qda, rf, svm]
methods: [entropy, qbc]
replicates: 2
n_initial: 25
budget: 200
steps: 10
n_random: 3
n_trees: 100
forest: r
zone: false
optimum_sets: 1
optimum_train_size: 1000
