with documents as (
    select * from {{ ref('int_document_totals') }}
),

parcels as (
    select * from {{ ref('int_parcel_charges') }}
),

calendar as (
    select * from {{ ref('int_calendar') }}
),

consignments as (
    select
        invoice_no,
        region,
        count(*) as parcel_count,
        max(despatched_on) as despatched_on,
        sum(carriage_cost) as carriage_cost
    from parcels
    group by invoice_no, region
),

promised as (
    select
        documents.invoice_no,
        documents.channel,
        documents.invoiced_at,
        documents.goods_value,
        documents.postage_value,
        case
            when not calendar.is_working_day then calendar.working_day_no + 1
            when hour(documents.invoiced_at) >= 14 then calendar.working_day_no + 1
            else calendar.working_day_no
        end as promised_day_no
    from documents
    inner join calendar
        on documents.invoice_date = calendar.calendar_date
    where documents.document_type = 'invoice'
)

select
    promised.invoice_no,
    promised.channel,
    consignments.region,
    promised.invoiced_at,
    consignments.despatched_on,
    consignments.parcel_count,
    greatest(calendar.working_day_no - promised.promised_day_no, 0) as working_days_late,
    promised.goods_value,
    promised.postage_value,
    consignments.carriage_cost
from promised
inner join consignments
    on promised.invoice_no = consignments.invoice_no
inner join calendar
    on consignments.despatched_on = calendar.calendar_date
