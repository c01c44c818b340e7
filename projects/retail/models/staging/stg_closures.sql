select
    closed_on,
    reason as closure_reason
from {{ ref('raw_closures') }}
