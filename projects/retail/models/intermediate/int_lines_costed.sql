with lines as (
    select * from {{ ref('int_sales_lines') }}
),

costs as (
    select * from {{ ref('int_landed_costs') }}
),

rates as (
    select * from {{ ref('stg_fx_rates') }}
),

priced as (
    select
        lines.invoice_no,
        lines.line_no,
        lines.document_type,
        lines.invoice_date,
        lines.stock_code,
        lines.quantity,
        lines.line_value,
        costs.valid_from as price_list_from,
        costs.currency as cost_currency,
        costs.landed_cost
    from lines
    inner join costs
        on lines.stock_code = costs.stock_code
        and lines.invoice_date between costs.valid_from and costs.valid_to
    where lines.item_type = 'goods'
),

-- Unit costs keep four places, since many products cost only pence.
converted as (
    select
        priced.*,
        rates.gbp_per_unit,
        cast(priced.landed_cost * rates.gbp_per_unit as decimal(12, 4)) as unit_cost_gbp
    from priced
    inner join rates
        on priced.cost_currency = rates.currency
        and rates.rate_date = priced.invoice_date
)

select
    *,
    cast(quantity * unit_cost_gbp as decimal(14, 2)) as cost_of_goods
from converted
