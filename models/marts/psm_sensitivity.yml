models:
  - name: psm_sensitivity
    description: >-
      One row per published effect of 1:1 pairs and gamma. How much hidden bias would overturn it?
    config: {contract: {enforced: true}}
    columns:
      - name: study
        data_type: text
        description: "{{ doc('psm_study') }}"
      - name: segment
        data_type: text
        description: "{{ doc('psm_segment') }}"
      - name: outcome
        data_type: text
        description: "{{ doc('psm_outcome') }}"
      - name: estimand
        data_type: text
        description: "{{ doc('psm_estimand') }}"
      - name: estimator
        data_type: text
        description: "{{ doc('psm_estimator') }}"
      - name: subgroup
        data_type: text
        description: "{{ doc('psm_subgroup') }}"
      - name: gamma
        data_type: double
        description: The factor by which hidden bias may change the odds of treatment within a pair.
      - name: p_low
        data_type: double
        description: The smallest one-sided p-value under that bias.
      - name: p_high
        data_type: double
        description: The largest one-sided p-value under that bias.
