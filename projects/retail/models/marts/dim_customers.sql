with customers as (
    select * from {{ ref('stg_customers') }}
),

countries as (
    select * from {{ ref('stg_countries') }}
)

select
    customers.customer_id,
    customers.account_code,
    customers.group_code,
    coalesce(customers.group_code, customers.account_code) as buyer_code,
    customers.account_type,
    customers.is_trade,
    customers.billing_country,
    countries.region <> 'uk' as is_overseas,
    customers.opened_on,
    customers.vat_verified_on
from customers
left join countries
    on customers.billing_country = countries.country
