with sales as (
    select * from {{ ref('fct_sales') }}
),

calendar as (
    select * from {{ ref('int_calendar') }}
),

-- Days without sales keep their row, so that the rolling week spans seven days.
daily as (
    select
        calendar.calendar_date as trading_date,
        calendar.day_name,
        count(*) filter (where sales.document_type = 'invoice') as invoice_count,
        coalesce(sum(sales.gross_revenue), 0) as gross_revenue,
        coalesce(sum(sales.credited_revenue), 0) as credited_revenue,
        coalesce(sum(sales.net_revenue), 0) as net_revenue,
        coalesce(sum(sales.net_revenue) filter (where sales.region = 'uk'), 0) as uk_revenue
    from calendar
    left join sales
        on calendar.calendar_date = sales.trading_date
    group by calendar.calendar_date, calendar.day_name
)

select
    *,
    sum(net_revenue) over (order by trading_date rows between 6 preceding and current row) as net_revenue_7_days,
    sum(net_revenue) over (order by trading_date) as net_revenue_to_date
from daily
