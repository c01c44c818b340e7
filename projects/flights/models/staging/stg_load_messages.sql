with source as (

    select * from {{ ref('raw_load_messages') }}

)

select
    flight_id,
    nullif(seats, 0) as reported_seats,
    booked as booked_passengers,
    adults,
    children,
    coalesce(infants, 0) as infants,
    coalesce(staff, 0) as staff
from source
