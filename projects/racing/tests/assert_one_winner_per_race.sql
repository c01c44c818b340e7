select race_id
from {{ ref('int_car_results') }}
group by race_id
having count(distinct car_number) filter (where finish_position = 1) <> 1
