select
    supplier_id,
    origin_country,
    currency,
    freight_rate,
    duty_rate
from {{ ref('raw_suppliers') }}
