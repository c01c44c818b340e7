select
    driver_id,
    first_season
from {{ ref('raw_drivers') }}
