models:
  - name: psm_declarations
    description: One row per study. How was it declared when the other marts were built, and when was that?
    config: {contract: {enforced: true}}
    columns:
      - name: study
        data_type: text
        description: "{{ doc('psm_study') }}"
      - name: segment
        data_type: text
        description: Always `all`.
      - name: declaration
        data_type: text
        description: The study's keys as they were written, in YAML.
      - name: settings
        data_type: text
        description: The same with every default filled in.
      - name: built_at
        data_type: timestamp
        description: When the build began, in UTC.
