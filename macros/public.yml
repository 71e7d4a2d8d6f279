macros:
  - name: smd
    description: >-
      A select of the standardised mean difference of each column between two groups of any relation, before and, given
      a weight, after weighting.
    arguments:
      - {name: relation, type: relation, description: A ref or source with one row per unit.}
      - {name: treatment, type: string, description: A boolean or 0/1 column or expression.}
      - {name: columns, type: "list[string]", description: Numeric columns or expressions. A null counts as the mean.}
      - {name: weight, type: "optional[string]", description: The weight of each unit after matching or weighting.}
      - {name: estimand, type: string, description: "Whose SD to divide by: att, atc or ate (pooled)."}
      - {name: by, type: "list[string]", description: Columns to repeat the comparison within.}
  - name: materialization_psm_match_default
    description: >-
      The materialization psm_match builds the matched pairs of a model's own rows, closest pair first, on a score that
      the model supplies. Its options go under meta.psm_match.
