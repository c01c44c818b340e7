select
    circuit_id,
    trim(region) as region,
    utc_offset_hours
from {{ ref('raw_circuits') }}
