models:
  - name: psm_series_controls
    description: >-
      One row per study, segment, outcome, test unit, measure and listed control. Which units are the best controls?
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
      - name: treated_id
        data_type: text
        description: The test unit.
      - name: control_id
        data_type: text
        description: The control.
      - name: measure
        data_type: text
        description: The measure of similarity.
      - name: value
        data_type: double
        description: The measure over the pre-period. Higher is closer for pearson, and lower for the others.
      - name: control_rank
        data_type: integer
        description: 1 for the closest.
      - name: is_selected
        data_type: boolean
        description: True for the measure's best `controls`, false for a runner-up.
      - name: is_study_distance
        data_type: boolean
        description: True for the study's `distance`, whose selected controls give the effect.
      - name: coefficient
        data_type: double
        description: A selected control's standardised regression coefficient.
