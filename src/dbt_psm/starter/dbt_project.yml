# yaml-language-server: $schema=vendor/psm/schemas/dbt_project.json
name: my_studies
profile: my_studies

flags:
  send_anonymous_usage_stats: false

vars:
  psm_studies:
    first_order_bonus:
      model: customers
      id: customer_id
      treatment: got_bonus
      covariates: [age, country, first_order_value]
      outcomes: [revenue_90d]
