with orders as (
    select * from {{ ref('fct_orders') }}
)

select
    channel,
    region,
    count(*) as order_count,
    count(*) filter (where parcel_count > 1) as split_orders,
    count(*) filter (where working_days_late > 0) as late_orders,
    sum(working_days_late) as working_days_late,
    sum(postage_value) as postage_value,
    sum(carriage_cost) as carriage_cost,
    sum(postage_value) - sum(carriage_cost) as postage_surplus
from orders
group by channel, region
