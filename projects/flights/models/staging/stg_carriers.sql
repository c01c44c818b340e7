select
    carrier as carrier_code,
    name as carrier_name,
    segment,
    usual_type as usual_type_code
from {{ ref('raw_carriers') }}
