with documents as (
    select * from {{ ref('int_document_totals') }}
),

customers as (
    select * from {{ ref('dim_customers') }}
),

countries as (
    select * from {{ ref('stg_countries') }}
),

-- Guests have no account, and so no VAT number.
placed as (
    select
        documents.invoice_no,
        documents.document_type,
        documents.invoice_date,
        documents.taxable_value,
        customers.vat_verified_on,
        documents.country as vat_country
    from documents
    left join customers
        on documents.customer_id = customers.customer_id
),

treated as (
    select
        placed.*,
        countries.vat_rate as standard_rate,
        case
            when countries.region = 'uk' then 'domestic'
            when countries.region = 'rest_of_world' then 'export'
            when placed.vat_verified_on <= placed.invoice_date then 'eu_business'
            else 'eu_distance_sale'
        end as vat_treatment
    from placed
    inner join countries
        on placed.vat_country = countries.country
)

select
    invoice_no,
    document_type,
    invoice_date,
    vat_country,
    vat_treatment,
    taxable_value,
    cast(
        case
            when vat_treatment in ('domestic', 'eu_distance_sale') then taxable_value * standard_rate
            else 0
        end as decimal(14, 2)
    ) as vat_due
from treated
