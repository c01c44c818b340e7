select
    type_code,
    registry_model,
    seats as standard_seats,
    mtow_lb as max_takeoff_weight_lb,
    mlw_lb as max_landing_weight_lb,
    burn_gph as planned_gallons_per_hour
from {{ ref('raw_aircraft_types') }}
