with costs as (
    select * from {{ ref('stg_product_costs') }}
),

suppliers as (
    select * from {{ ref('stg_suppliers') }}
)

select
    costs.stock_code,
    costs.supplier_id,
    suppliers.currency,
    costs.valid_from,
    costs.valid_to,
    costs.unit_cost as supplier_price,
    suppliers.freight_rate,
    suppliers.duty_rate,
    cast(
        costs.unit_cost * (1 + suppliers.freight_rate + suppliers.duty_rate)
        as decimal(12, 4)
    ) as landed_cost
from costs
inner join suppliers
    on costs.supplier_id = suppliers.supplier_id
where costs.valid_from <= costs.valid_to
