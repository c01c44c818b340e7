with vat as (
    select * from {{ ref('fct_vat') }}
)

select
    cast(date_trunc('month', invoice_date) as date) as vat_month,
    vat_treatment,
    count(*) as document_count,
    count(distinct vat_country) as country_count,
    sum(taxable_value) as taxable_value,
    coalesce(-sum(vat_due) filter (where document_type = 'credit_note'), 0) as vat_credited,
    sum(vat_due) as vat_due
from vat
group by vat_month, vat_treatment
