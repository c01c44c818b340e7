with parcels as (
    select * from {{ ref('stg_parcels') }}
),

invoices as (
    select * from {{ ref('stg_invoices') }}
),

countries as (
    select * from {{ ref('stg_countries') }}
),

cards as (
    select * from {{ ref('stg_carrier_rates') }}
),

weighed as (
    select
        parcels.parcel_id,
        parcels.invoice_no,
        parcels.carrier,
        countries.region,
        invoices.invoice_date,
        parcels.despatched_on,
        parcels.weight_kg,
        parcels.volume_litres,
        cast(ceil(greatest(parcels.weight_kg, parcels.volume_litres / 5)) as integer) as chargeable_kg
    from parcels
    inner join invoices
        on parcels.invoice_no = invoices.invoice_no
    inner join countries
        on invoices.country = countries.country
)

select
    weighed.*,
    cards.transit_days,
    cast(
        (cards.base_charge + cards.per_kg * weighed.chargeable_kg) * (1 + cards.fuel_rate)
        as decimal(12, 2)
    ) as carriage_cost
from weighed
inner join cards
    on weighed.carrier = cards.carrier
    and weighed.region = cards.region
    and weighed.despatched_on between cards.valid_from and cards.valid_to
