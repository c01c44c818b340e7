select
    tailnum as tail_number,
    carrier as carrier_code,
    year as year_built,
    case
        when manufacturer like 'AIRBUS%' then 'AIRBUS'
        when manufacturer like 'BOMBARDIER%' or manufacturer like 'CANADAIR%' then 'BOMBARDIER'
        else manufacturer
    end as manufacturer,
    model as registry_model
from {{ ref('raw_aircraft') }}
