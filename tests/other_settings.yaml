# Two other settings of each notebook, as they would follow papermill's -p. Keep them cheap.
# Paths are from the repository's root.
"01":
  - {levels: 2, bayes_error: 0.02}
  - {task: sd8, bayes_error: 0.35, n_check: 5000, seed: 1}
"02":
  - {n_initial: 100, bayes_error: 0.35}
  - {task: sd7, classifier: logreg, input_type: discretised, replicate: 0}
"03":
  - {replicate: 0, repeats: 3}
  - {task: sd7, classifier: logreg, dimension: 2, method: margin, repeats: 2}

"04":
  - {study: tests/stores/format_2_packed}
  - {study: data/sensitivity/levels_3}

"05":
  - {study: tests/stores/format_2_packed}
  - {study: data/sensitivity/forest_sklearn, method: qbc, simulations: 2}

"06":
  - {study: tests/stores/format_2_packed, members: "qda,3-nn", repeats: 1}
  - {study: data/random_tasks/forecast, members: "logreg,9-nn,sklearn.naive_bayes:GaussianNB",
     repeats: 1, seed: 1}

"07":
  - {interval: "[0.0, 0.9]", threshold: 0.0, repeats: 2}
  - {interval: "0.5,0.5", radius: 0.3, seed: 1, repeats: 2}

"08":
  - {threshold: 1.0, epsilon: 0.2, delta: 0.3, repeats: 10}
  - {interval: "0.7,0.71", epsilon: "1e-9", seed: 1, repeats: 10}

"09":
  - {threshold: 0.0, noise: 0.2, bound: vc, interval: "0.5,0.52", repeats: 6}
  - {noise: 0.0, epsilon: 0.1, delta: 0.3, interval: "[0.0, 0.9]", seed: 1, repeats: 6}

"10":
  - {false_alarm_rate: 0.01, budget: 25, seed: 1, real_table_runs: data/random_tasks/forecast}
  - {study: data/sensitivity/ridge_0.1, budget: 250}

"11":
  - {bayes_error: 0.01, repeats: 10}
  - {study: data/noise_sweep, bayes_error: 0.45, seed: 1, repeats: 10}

"12":
  - {classifier: qda, method: "margin,random", metric: neg_log_loss, repeats: 3, budget: 8}
  - {table: tests/tables/minus_one.csv, label: kind, read_options: {unlabelled: -1}, method: k_centre,
     metric: average_precision, budget: all, batch_size: 1, repeats: 3}

"13":
  - {task: random-1319, notable: 2, seed: 1}

"14":
  - {classifier: RBF SVM, method: k_centre, notable: 2, seed: 1}

"15":
  - {notable: 2, seed: 1}

"16":
  - {every: 100, clip: 0.3, seed: 1}

"17":
  - {tolerated_risk: 0.5, seed: 1}

"18":
  - {half: developing, classifiers: rf, seed: 1}

"19":
  - {family: norm, arguments: "10,3", dimension: 3, rectangle: "0.1,0.3,0.5,0.9", n_hypotheses: 1000, seed: 1}

"20":
  - {n_points: 250, n_initial: 2, round_size: 50, repeats: 3, seed: 1}

"21":
  - {classifier: rf}

"22":
  - {strategy: BADGE, seed: 1}
