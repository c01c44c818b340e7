with sales as (
    select * from {{ ref('fct_desk_sales') }}
)

select
    desk,
    cast(date_trunc('month', invoice_date) as date) as sales_month,
    count(distinct buyer_code) as customer_count,
    sum(revenue) as net_revenue,
    coalesce(sum(revenue) filter (where not is_current_desk), 0) as handed_over_revenue,
    sum(commission) as commission
from sales
group by desk, sales_month
