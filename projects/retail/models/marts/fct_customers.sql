with orders as (
    select * from {{ ref('int_customer_orders') }}
),

summarised as (
    select
        buyer_code,
        first_order_date,
        max(invoice_date) as last_order_date,
        count(distinct customer_id) as account_count,
        count(*) as order_count,
        sum(revenue) as order_revenue,
        min(invoice_date) filter (where invoice_date > first_order_date) as repeat_order_date
    from orders
    group by buyer_code, first_order_date
)

select
    *,
    cast(date_trunc('week', first_order_date) as date) as cohort_week,
    repeat_order_date - first_order_date as days_to_repeat
from summarised
