with source as (
    select * from {{ ref('raw_fx_rates') }}
)

select
    rate_date,
    upper(currency) as currency,
    gbp_per_unit
from source
where gbp_per_unit > 0
    and published_at is not null
