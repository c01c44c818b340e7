select
    carrier,
    region,
    valid_from,
    coalesce(valid_to, date '9999-12-31') as valid_to,
    base_charge,
    per_kg,
    cast(fuel_percent * 0.01 as decimal(5, 3)) as fuel_rate,
    transit_days
from {{ ref('raw_carrier_rates') }}
