# Recompute the answers that tests/test_regression.py and tests/test_hurdle.py expect.
# Usage: Rscript tests/reference/sparse_counts.R      (needs the mgcv, pscl and sandwich packages)
# The counts come from prototype simulations. They test the statistics; they are not findings.
script <- sub("--file=", "", grep("--file=", commandArgs(), value = TRUE))
counts <- read.csv(file.path(dirname(script), "sparse_counts.csv"))
model <- zone ~ task + input_type + dimension + classifier + n_initial + bayes_error
shown <- c("(Intercept)", "bayes_error", "dimension", "classifierrf")
report <- function(name, values) { cat(name, "\n"); print(values, digits = 7) }

suppressPackageStartupMessages(library(mgcv))
nb_fit <- gam(model, family = nb(), data = counts, method = "ML")
theta <- nb_fit$family$getTheta(TRUE)
llf <- sum(dnbinom(counts$zone, size = theta, mu = fitted(nb_fit), log = TRUE))
report("negative binomial", c(theta = theta, llf = llf, coef(nb_fit)[shown]))

poisson_fit <- glm(model, family = poisson, data = counts)
pearson <- sum(residuals(poisson_fit, "pearson")^2)
ratios <- c(pearson = pearson, deviance = deviance(poisson_fit)) / df.residual(poisson_fit)
report("Poisson", c(llf = logLik(poisson_fit), ratios, coef(poisson_fit)[shown]))

data_set <- with(counts, interaction(task, input_type, dimension, n_initial, bayes_error))
one_step <- function(left_out) {  # glm warns that one step has not converged, as intended
  rest <- counts[data_set != left_out, ]
  coef(suppressWarnings(glm(model, poisson, rest, start = coef(poisson_fit), maxit = 1)))
}
shifts <- sapply(levels(data_set), one_step) - coef(poisson_fit)
report("Poisson, clustered errors", sqrt(rowSums(shifts^2) * (1 - 1 / ncol(shifts)))[shown])

linear_fit <- lm(model, data = counts)
errors <- sqrt(diag(sandwich::vcovCL(linear_fit, data_set, type = "HC3", cadjust = FALSE)))
report("linear", c(llf = logLik(linear_fit), coef(linear_fit)[shown]))
report("linear, clustered errors", errors[shown])

hurdle_fit <- pscl::hurdle(model, data = counts, dist = "negbin", reltol = 1e-14)
report("hurdle", c(theta = hurdle_fit$theta, llf = logLik(hurdle_fit)))
report("hurdle, whether", coef(hurdle_fit, "zero")[shown])
report("hurdle, how long", coef(hurdle_fit, "count")[shown])
report("hurdle, expected counts of 0 to 2", colSums(predict(hurdle_fit, type = "prob"))[1:3])
