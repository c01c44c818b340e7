select
    upper(currency) as currency,
    rate_month as valid_from,
    last_day(rate_month) as valid_to,
    euros_per_unit
from {{ ref('raw_fx_rates') }}
