select
    tzone as time_zone,
    valid_from,
    valid_to,
    offset_hours * 60 as offset_minutes
from {{ ref('raw_utc_offsets') }}
