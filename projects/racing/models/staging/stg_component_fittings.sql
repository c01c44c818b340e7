with source as (
    select * from {{ ref('raw_component_fittings') }}
)

select
    race_id,
    car_number,
    lower(component) as component,
    supplier,
    upper(trim(serial_no)) as serial_no,
    overhauled = 'Y' as was_overhauled,
    coalesce(distance_km, 0) as distance_km
from source
where record_status = 'live'
