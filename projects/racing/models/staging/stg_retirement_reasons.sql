select
    trim(reason) as stop_reason,
    lower(category) as reason_category
from {{ ref('raw_retirement_reasons') }}
