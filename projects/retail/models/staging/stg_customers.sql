with source as (
    select * from {{ ref('raw_customers') }}
)

select
    customer_id,
    'A' || customer_id as account_code,
    'G' || group_no as group_code,
    account_type,
    account_type not in ('staff') as is_trade,
    billing_country,
    opened_on,
    vat_verified_on
from source
