# The whole job in MatchIt: read, fit, match, balance, effect. Arguments: a CSV file, and a variant from the list below.
suppressPackageStartupMessages({
  library(MatchIt)
  library(sandwich)
})
arguments <- commandArgs(trailingOnly = TRUE)
report <- function(name, value) cat("=", name, format(value, digits = 15), "\n")
timed <- function(name, work) {
  report(name, system.time(result <- work)[["elapsed"]])
  result
}

units <- timed("read", as.data.frame(data.table::fread(arguments[1])))
model <- reformulate(setdiff(names(units), c("id", "treated", "y")), "treated")
logit <- function() timed("fit", glm(model, binomial, units, control = list(epsilon = 1e-12))$linear.predictors)
settings <- switch(arguments[2],
  closest = list(distance = logit(), m.order = "closest", caliper = 0.2),
  largest = list(distance = logit(), m.order = "largest", caliper = 0.2),
  mahalanobis = list(distance = "mahalanobis", m.order = "closest"),
  mahalanobis_replace = list(distance = "mahalanobis", replace = TRUE),
  mahalanobis_caliper = list(distance = logit(), mahvars = model[-2], m.order = "closest", caliper = 0.2)
)
matched <- timed("match", do.call(matchit, c(list(model, data = quote(units)), settings)))
balance <- timed("summary", summary(matched, pair.dist = FALSE))
invisible(timed("effect", {
  kept <- match_data(matched, data = units)
  fit <- lm(y ~ treated, kept, weights = weights)
  variance <- if (is.null(kept$subclass)) vcovHC(fit) else vcovCL(fit, cluster = kept$subclass, type = "HC1")
  report("estimate", coef(fit)[["treated"]])
  report("std_error", sqrt(variance[2, 2]))
}))
