select season, driver_id
from {{ ref('fct_driver_seasons') }}
where championship_points > points_scored
