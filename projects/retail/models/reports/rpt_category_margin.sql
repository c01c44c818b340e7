with margin as (
    select * from {{ ref('fct_margin') }}
),

products as (
    select * from {{ ref('dim_products') }}
),

totals as (
    select
        products.category,
        sum(margin.quantity) as net_units,
        sum(margin.goods_value) as goods_value,
        sum(margin.cost_of_goods) as cost_of_goods,
        coalesce(sum(margin.cost_of_goods) filter (where products.is_imported), 0) as imported_cost,
        sum(margin.gross_margin) as gross_margin,
        sum(margin.carriage_cost) as carriage_cost,
        sum(margin.contribution) as contribution
    from margin
    inner join products
        on margin.stock_code = products.stock_code
    group by products.category
)

select
    *,
    cast(100 * gross_margin / nullif(goods_value, 0) as decimal(8, 1)) as margin_percent,
    row_number() over (order by contribution desc, category) as contribution_rank
from totals
