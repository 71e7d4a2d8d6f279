models:
  - name: psm_series_measures
    description: >-
      One row per study, segment, outcome and measure. Which measure picks the best controls here?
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
      - name: measure
        data_type: text
        description: The measure of similarity.
      - name: importance_correlation
        data_type: double
        description: The correlation of the selected controls' regression importance with their rank. Higher is better.
      - name: holdout_error
        data_type: double
        description: The test units' RMS prediction error in a held-out stretch of the pre-period. Lower is better.
      - name: relative_holdout_error
        data_type: double
        description: The same over the mean absolute value there, to compare campaigns.
