with source as (

    select * from {{ ref('raw_fuel_tickets') }}

)

select
    supplier,
    ticket_no as ticket_number,
    flight_id,
    movement = 'D' as is_defuel,
    delivered_on,
    coalesce(invoiced_on, delivered_on) as invoiced_on,
    cast(volume as integer) as gallons
from source
