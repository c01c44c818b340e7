with customers as (
    select * from {{ ref('fct_customers') }}
),

cohorts as (
    select
        cohort_week,
        count(*) as customer_count,
        count(repeat_order_date) as repeat_customers,
        coalesce(sum(days_to_repeat), 0) as days_to_repeat,
        sum(order_count) as order_count,
        sum(order_revenue) as order_revenue
    from customers
    group by cohort_week
)

select
    *,
    cast(100 * repeat_customers / customer_count as decimal(5, 1)) as repeat_percent,
    sum(customer_count) over (order by cohort_week) as customers_to_date
from cohorts
