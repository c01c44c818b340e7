version: 2

models:
  - name: int_race_calendar
    description: One row for each race, with its place, start time and commercial terms.
    columns:
      - name: race_id
        data_tests: [unique, not_null]
      - name: starts_at_utc
        description: When the race started.
        data_tests: [not_null]

  - name: int_car_results
    description: One row for each car entered in a race, from grid to flag.
    columns:
      - name: season
        data_tests: [not_null]
      - name: race_km
        description: Distance covered in the race itself.
      - name: is_starter
        description: Whether the car took the start.
      - name: is_finisher
        description: Whether the car is credited with a finish, as the handbook defines it.
        data_tests: [not_null]
      - name: places_gained
        description: Positions made up between grid and classification. Negative for a loss.

  - name: int_qualifying
    description: One row for each car on a grid, with its qualifying performance.
    columns:
      - name: pace_rank
        description: The car's rank on qualifying pace, the earlier grid slot settling equal laps. Cars
          with no lap come last.
        data_tests: [not_null]
      - name: gap_seconds
        description: Deficit to the best lap of the weekend's qualifying.
      - name: is_pole
        description: Whether the driver is credited with pole position. See the handbook.
        data_tests: [not_null]

  - name: int_teammate_duels
    description: One row for each driver in a qualifying duel that counts, so two for each duel.
    columns:
      - name: teammate_id
        description: The driver of the team's other car.
        data_tests: [not_null]
      - name: won_duel
        description: Whether this driver came out ahead.
        data_tests: [not_null]
      - name: margin_seconds
        description: How far apart the two laps were.

  - name: int_race_points
    description: One row for each car entered in a race, with what its driver scored.
    columns:
      - name: position_points
        description: Points for the official position.
      - name: pole_points
        description: The handbook's bonus for pole position.
      - name: points
        description: All that the driver scored at the race.
        data_tests: [not_null]
      - name: score_rank
        description: 1 for the driver's best score of the season, 2 for the next, and so on.
        data_tests: [not_null]

  - name: int_pit_stops_rated
    description: One row for each pit stop, measured against par.
    columns:
      - name: team_id
        data_tests: [not_null]
      - name: is_racing_stop
        description: Whether the stop counts towards the crew's record. See the handbook.
        data_tests: [not_null]
      - name: par_seconds
        description: The benchmark that the handbook sets for the stop.
      - name: seconds_lost
        description: Time beyond par, and zero for a quicker stop. Racing stops only.

  - name: int_stints
    description: One row for each run of laps between a car's visits to the pit lane, of any length.
    columns:
      - name: stint_number
        data_tests: [not_null]
      - name: stint_laps
        description: Laps in the stint, the lap of the stop included.
        data_tests: [not_null]

  - name: int_retirements
    description: One row for each stoppage in a race, whether or not the car was still classified.
    columns:
      - name: reason_category
        data_tests: [not_null]
      - name: laps_lost
        description: How far short of the race distance the car stopped.
      - name: is_technical_failure
        description: Whether the handbook puts the stoppage down to the car.
        data_tests: [not_null]

  - name: int_component_usage
    description: One row for each engine and gearbox on a car at a race, with its history in the driver's
      pool.
    columns:
      - name: driver_id
        data_tests: [not_null]
      - name: is_first_use
        description: Whether the unit is new to the pool at this race.
      - name: follows_retirement
        description: Whether the driver retired, unclassified, from the pool's previous race.
      - name: draws_on_allowance
        description: Whether the fitting uses up a unit of the allowance. See the handbook.
        data_tests: [not_null]

  - name: int_decisions
    description: One row for each stewards' case, with the driver and team concerned.
    columns:
      - name: case_no
        data_tests: [not_null]
      - name: issued_at_local
        description: The time of issue on the circuit's clock.
      - name: decision_date
        description: The date that the decision bears under the handbook.
        data_tests: [not_null]
      - name: is_in_force
        description: Whether the handbook lets the decision take effect.
        data_tests: [not_null]
      - name: minutes_after_start
        description: For a race incident, how long after the start the decision came.

  - name: int_licence_points
    description: One row for each decision in force that put points on a licence.
    columns:
      - name: case_no
        data_tests: [unique]
      - name: licence_points
        description: Points imposed by this decision.
        data_tests: [not_null]
      - name: points_on_licence
        description: The driver's live points just after it, its own included. The handbook says when
          points lapse.
        data_tests: [not_null]

  - name: int_fines
    description: One row for each fine in force.
    columns:
      - name: fine_eur
        data_tests: [not_null]
      - name: is_repeat
        description: Whether the handbook treats the fine as a repeat offence.
      - name: surcharge_eur
        description: The extra charge for a repeat offence.
        data_tests: [not_null]

  - name: int_ticket_revenue
    description: One row for each ticket sale, valued in euros.
    columns:
      - name: euros_per_unit
        description: The exchange rate that the handbook prescribes.
        data_tests: [not_null]
      - name: revenue_eur
        description: What the sale adds to the gate, as the handbook defines it.
        data_tests: [not_null]
      - name: days_before_race
        description: How far ahead the tickets were sold.

  - name: int_driver_terms
    description: One row for each car entered in a race, with the terms on which its driver is paid.
    columns:
      - name: terms_id
        description: The terms that govern the race. See the handbook.
        data_tests: [not_null]
      - name: race_fee
        description: The full fee, in the contract's currency.
      - name: euros_per_unit
        description: The rate at which the race's pay is converted.
        data_tests: [not_null]
