select
    country,
    region,
    cast(vat_percent * 0.01 as decimal(5, 3)) as vat_rate
from {{ ref('raw_countries') }}
