# Callaway and Sant'Anna's estimator on a CSV file, with analytic errors: Rscript did.R FILE dr|ipw
suppressPackageStartupMessages({
  library(data.table)
  library(did)
})
arguments <- commandArgs(trailingOnly = TRUE)
panel <- fread(arguments[1])
cells <- att_gt(
  "y", "t", "id", "began",
  xformla = ~ x0 + x1 + x2 + x3 + x4, data = panel, control_group = "nevertreated", est_method = arguments[2],
  base_period = "universal", bstrap = FALSE, cband = FALSE
)
overall <- aggte(cells, type = "simple", bstrap = FALSE, cband = FALSE)
dynamic <- aggte(cells, type = "dynamic", bstrap = FALSE, cband = FALSE)
cat(sprintf("= estimate %.12f\n= std_error %.12f\n", overall$overall.att, overall$overall.se))
cat(sprintf("= first_period_error %.12f\n", dynamic$se.egt[dynamic$egt == 0]))
