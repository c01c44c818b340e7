select
    currency,
    rate_date,
    usd_rate as dollars_per_unit
from {{ ref('raw_fx_rates') }}
