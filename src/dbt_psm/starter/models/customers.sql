-- One row per simulated customer. The bonus adds 12 to revenue, but it went mostly to customers who would have spent
-- more anyway, so comparing the two groups as they are overstates it.
{{ config(materialized="table") }}

with
    draws as (
        select
            customer_id,
            {% for name in ["age", "country", "order", "bonus", "noise"] %}
                md5_number_lower('{{ name }}' || customer_id) / pow(2, 64) as {{ name }}_draw,
            {% endfor %}
        from range(1, 10001) as ids(customer_id)
    ),

    before_bonus as (
        select
            *,
            18 + cast(50 * age_draw as integer) as age,
            case when country_draw < 0.5 then 'UK' when country_draw < 0.8 then 'Germany' else 'Spain' end as country,
            round(15 + 90 * order_draw * order_draw, 2) as first_order_value
        from draws
    ),

    offered as (
        select
            *,
            bonus_draw
            < 1 / (1 + exp(1.6 - 0.02 * first_order_value + 0.02 * age - if(country = 'UK', 0.5, 0))) as got_bonus
        from before_bonus
    )

select
    customer_id,
    age,
    country,
    first_order_value,
    got_bonus,
    round(
        30 + 0.9 * first_order_value - 0.3 * age + if(country = 'UK', 8, 0) + 60 * noise_draw + if(got_bonus, 12, 0), 2
    ) as revenue_90d
from offered
