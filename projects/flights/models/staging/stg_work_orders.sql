with source as (

    select * from {{ ref('raw_work_orders') }}

)

select
    order_no as order_number,
    shop,
    tailnum as tail_number,
    case work_type
        when 'DEF' then 'defect'
        when 'MOD' then 'modification'
        else 'check'
    end as work_type,
    opened_at as down_from,
    released_at as down_until,
    coalesce(cost, 0) as maintenance_cost
from source
