with source as (

    select * from {{ ref('raw_deicing_jobs') }}

),

jobs as (

    select *
    from source

)

select
    job_no as job_number,
    provider,
    flight_id,
    'type_' || lower(fluid) as fluid_type,
    gallons,
    cast(gallons * price_per_gallon as decimal(12, 2)) as fluid_cost,
    callout_fee
from jobs
