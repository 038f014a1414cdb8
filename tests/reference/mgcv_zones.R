# Recompute the answers in mgcv_zones.csv from its curves a1..a100, and check them.
# Usage: Rscript tests/reference/mgcv_zones.R      (needs the mgcv package)
# The curves come from prototype simulations. They test the statistics; they are not findings.
library(mgcv)

script <- sub("--file=", "", grep("--file=", commandArgs(), value = TRUE))
stored <- read.csv(file.path(dirname(script), "mgcv_zones.csv"))
step <- 1:100

answers <- function(a) {
  model <- gam(a ~ s(step), family = quasibinomial)
  link <- predict(model, se.fit = TRUE)
  lower <- plogis(link$fit - qnorm(0.9) * link$se.fit)
  c(zone = sum(cumprod(lower > 0.5)), edf = sum(model$edf),
    dispersion = model$sig2, lower_first = lower[[1]])
}

fresh <- t(apply(stored[paste0("a", step)], 1, answers))
gaps <- apply(abs(fresh - stored[colnames(fresh)]), 2, max)
print(gaps)
stopifnot(gaps < 1e-3)
