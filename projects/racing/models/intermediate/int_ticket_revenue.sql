with sales as (
    select
        sales.*,
        calendar.season,
        calendar.race_date,
        case
            when sales.sale_status = 'paid' then sales.gross_amount - sales.tax_amount
            else 0
        end as revenue
    from {{ ref('stg_ticket_sales') }} as sales
    inner join {{ ref('int_race_calendar') }} as calendar
        on sales.race_id = calendar.race_id
)

select
    sales.agency,
    sales.sale_no,
    sales.race_id,
    sales.season,
    sales.ticket_class,
    sales.sale_status,
    sales.tickets,
    date_diff('day', sales.sold_on, sales.race_date) as days_before_race,
    sales.currency,
    rates.euros_per_unit,
    cast(round(sales.revenue * rates.euros_per_unit, 2) as decimal(14, 2)) as revenue_eur
from sales
left join {{ ref('stg_fx_rates') }} as rates
    on sales.currency = rates.currency
    and sales.sold_on between rates.valid_from and rates.valid_to
