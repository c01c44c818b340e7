with source as (

    select * from {{ ref('raw_landing_tariffs') }}

)

select
    airport as airport_code,
    billing_agent,
    valid_from,
    coalesce(valid_to, date '9999-12-31') as valid_to,
    cast(rate as decimal(8, 2)) as rate_per_1000_lb,
    minimum_fee,
    cast(night_pct * 0.01 as decimal(4, 2)) as night_surcharge_rate
from source
