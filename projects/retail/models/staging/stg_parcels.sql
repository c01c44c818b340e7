with source as (
    select * from {{ ref('raw_parcels') }}
)

select
    parcel_id,
    invoice_no,
    lower(carrier) as carrier,
    bench,
    despatched_on,
    cast(weight as decimal(8, 1)) as weight_kg,
    volume as volume_litres
from source
where despatched_on is not null
