select
    race_id,
    starts_at as starts_at_utc,
    base_purse_eur,
    hosting_fee_eur
from {{ ref('raw_race_events') }}
