-- A wrong time zone or a missed midnight shows as an impossible timetable.
select flight_id
from {{ ref('int_flight_times') }}
where scheduled_block_minutes not between 30 and 480
