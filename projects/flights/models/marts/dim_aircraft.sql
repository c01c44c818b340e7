select
    aircraft.tail_number,
    aircraft.carrier_code,
    carriers.segment,
    coalesce(types.type_code, carriers.usual_type_code) as type_code,
    types.type_code is null as is_type_assumed,
    case when types.type_code is not null then aircraft.manufacturer end as manufacturer,
    case when types.type_code is not null then aircraft.year_built end as year_built
from {{ ref('stg_aircraft') }} as aircraft
inner join {{ ref('stg_carriers') }} as carriers
    on aircraft.carrier_code = carriers.carrier_code
left join {{ ref('stg_aircraft_types') }} as types
    on aircraft.registry_model = types.registry_model
