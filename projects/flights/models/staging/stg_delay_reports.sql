with source as (

    select * from {{ ref('raw_delay_reports') }}

)

select
    flight_id,
    line_no as line_number,
    upper(station) as airport_code,
    code as delay_code,
    coalesce(try_cast(duration as integer), 0) as delay_minutes
from source
where code is not null
