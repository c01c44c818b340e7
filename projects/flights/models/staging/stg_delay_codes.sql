select
    code as delay_code,
    label as delay_label,
    category as cause
from {{ ref('raw_delay_codes') }}
