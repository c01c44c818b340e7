with source as (
    select * from {{ ref('raw_product_costs') }}
)

select
    stock_code,
    upper(supplier_id) as supplier_id,
    valid_from,
    coalesce(valid_to, date '9999-12-31') as valid_to,
    cast(unit_cost as decimal(12, 4)) as unit_cost,
    carton_size
from source
where unit_cost > 0
