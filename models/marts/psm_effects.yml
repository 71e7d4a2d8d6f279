models:
  - name: psm_effects
    description: >-
      One row per study, segment, outcome, estimand, estimator and subgroup. Did it work, and by how much? A withheld
      row has its reason and no number about the outcome.
    config: {contract: {enforced: true}}
    columns:
      - &study
        name: study
        data_type: text
        description: "{{ doc('psm_study') }}"
      - &segment
        name: segment
        data_type: text
        description: "{{ doc('psm_segment') }}"
      - &outcome
        name: outcome
        data_type: text
        description: "{{ doc('psm_outcome') }}"
      - &estimand
        name: estimand
        data_type: text
        description: "{{ doc('psm_estimand') }}"
      - &estimator
        name: estimator
        data_type: text
        description: "{{ doc('psm_estimator') }}"
      - &subgroup
        name: subgroup
        data_type: text
        description: "{{ doc('psm_subgroup') }}"
      - &method
        name: method
        data_type: text
        description: How the comparison group was built.
      - &with_replacement
        name: with_replacement
        data_type: boolean
        description: True if a matched partner could serve several units.
      - &estimate
        name: estimate
        data_type: double
        description: "The effect: treated minus control. For a binary outcome, the risk difference."
      - &std_error
        name: std_error
        data_type: double
        description: The standard error to use.
      - &std_error_known_score
        name: std_error_known_score
        data_type: double
        description: The standard error if the score were known rather than estimated.
      - &ci_low
        name: ci_low
        data_type: double
        description: Lower bound of the confidence interval.
      - &ci_high
        name: ci_high
        data_type: double
        description: Upper bound of the confidence interval.
      - &p_value
        name: p_value
        data_type: double
        description: Two-sided p-value against no effect.
      - &treated_mean
        name: treated_mean
        data_type: double
        description: Mean outcome with the treatment, in the population of the estimand.
      - &control_mean
        name: control_mean
        data_type: double
        description: Mean outcome without the treatment, in the same population.
      - &naive_estimate
        name: naive_estimate
        data_type: double
        description: The gap between the groups before any adjustment.
      - &relative_lift
        name: relative_lift
        data_type: double
        description: The estimate as a share of the baseline. Null unless the baseline is clearly positive.
      - &relative_lift_low
        name: relative_lift_low
        data_type: double
        description: Lower bound of the interval for the lift.
      - &relative_lift_high
        name: relative_lift_high
        data_type: double
        description: Upper bound of the interval for the lift.
      - &risk_ratio
        name: risk_ratio
        data_type: double
        description: For a binary outcome, the ratio of the two means.
      - &risk_ratio_low
        name: risk_ratio_low
        data_type: double
        description: Lower bound of the interval for the risk ratio.
      - &risk_ratio_high
        name: risk_ratio_high
        data_type: double
        description: Upper bound of the interval for the risk ratio.
      - &odds_ratio
        name: odds_ratio
        data_type: double
        description: For a binary outcome, the ratio of the two odds.
      - &odds_ratio_low
        name: odds_ratio_low
        data_type: double
        description: Lower bound of the interval for the odds ratio.
      - &odds_ratio_high
        name: odds_ratio_high
        data_type: double
        description: Upper bound of the interval for the odds ratio.
      - &total_effect
        name: total_effect
        data_type: double
        description: Under method series, the effect summed over test units and periods.
      - &e_value
        name: e_value
        data_type: double
        description: The risk ratio that a hidden confounder needs with both treatment and outcome to explain the estimate away.
      - &e_value_ci
        name: e_value_ci
        data_type: double
        description: The same, to bring the interval to no effect.
      - &critical_gamma
        name: critical_gamma
        data_type: double
        description: For 1:1 pairs, the hidden bias in the odds of treatment at which the signed-rank test stops being significant.
      - &minimum_detectable_effect
        name: minimum_detectable_effect
        data_type: double
        description: The smallest true effect that this design would detect four times in five.
      - &confidence
        name: confidence
        data_type: double
        description: The level of the intervals.
      - &se_method
        name: se_method
        data_type: text
        description: How the standard error was computed.
      - &n_treated
        name: n_treated
        data_type: bigint
        description: Treated units in the estimate.
      - &n_control
        name: n_control
        data_type: bigint
        description: Controls in the estimate.
      - &match_rate
        name: match_rate
        data_type: double
        description: The share of focal units used.
      - &status
        name: status
        data_type: text
        description: "`ok`, `warn` or `withheld`."
      - &reason
        name: reason
        data_type: text
        description: Why the status is not `ok`.

  - name: psm_effects_history
    description: >-
      One row per build and effect: every column of psm_effects, as it was then. How has the estimate settled? Rows are
      only ever added, also under --full-refresh, and the table gains any column that psm_effects gains.
    config: {contract: {enforced: true}}
    columns:
      - *study
      - *segment
      - *outcome
      - *estimand
      - *estimator
      - *subgroup
      - *method
      - *with_replacement
      - *estimate
      - *std_error
      - *std_error_known_score
      - *ci_low
      - *ci_high
      - *p_value
      - *treated_mean
      - *control_mean
      - *naive_estimate
      - *relative_lift
      - *relative_lift_low
      - *relative_lift_high
      - *risk_ratio
      - *risk_ratio_low
      - *risk_ratio_high
      - *odds_ratio
      - *odds_ratio_low
      - *odds_ratio_high
      - *total_effect
      - *e_value
      - *e_value_ci
      - *critical_gamma
      - *minimum_detectable_effect
      - *confidence
      - *se_method
      - *n_treated
      - *n_control
      - *match_rate
      - *status
      - *reason
      - name: built_at
        data_type: timestamp
        description: When the dbt command began, in UTC.
      - name: design_id
        data_type: text
        description: The same in builds that reuse one frozen design, and new in every other.
      - name: format_version
        data_type: integer
        description: The version of this table's format in which the row was written.
