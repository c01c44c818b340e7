select
    first_day as period_start,
    last_day as period_end
from {{ ref('raw_reporting_period') }}
