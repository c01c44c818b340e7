select
    customer_id,
    valid_from,
    coalesce(valid_to, date '9999-12-31') as valid_to,
    desk
from {{ ref('raw_account_desks') }}
