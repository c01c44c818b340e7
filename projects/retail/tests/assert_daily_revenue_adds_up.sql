select report.total as reported, sales.total as booked
from (select sum(net_revenue) as total from {{ ref('rpt_daily_revenue') }}) as report
cross join (select sum(net_revenue) as total from {{ ref('fct_sales') }}) as sales
where report.total <> sales.total
