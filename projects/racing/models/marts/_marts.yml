version: 2

models:
  - name: dim_driver_seasons
    description: One row for each driver entered in a season, whether or not their rounds are loaded.
    columns:
      - name: driver_id
        data_tests: [not_null]
      - name: teams_entered
        description: How many teams entered the driver.
      - name: is_first_season
        description: Whether this is the driver's first season in our records.

  - name: dim_team_seasons
    description: One row for each team entered in a season.
    columns:
      - name: team_id
        data_tests: [not_null]
      - name: drivers_entered
        description: How many drivers the team entered over the whole season.
        data_tests: [not_null]

  - name: fct_driver_seasons
    description: One row for each driver and season, with the championship's outcome.
    columns:
      - name: driver_id
        data_tests:
          - not_null
          - relationships:
              arguments:
                to: ref('stg_drivers')
                field: driver_id
      - name: points_scored
        description: Every point scored, counted or not.
      - name: championship_points
        description: The points that count towards the title. See the handbook.
        data_tests: [not_null]
      - name: championship_place
        description: The driver's place, never shared. The handbook settles ties.
        data_tests: [not_null]

  - name: fct_team_races
    description: One row for each team at a race, with its score and its standing afterwards.
    columns:
      - name: team_id
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_teams')
                field: team_id
      - name: team_points
        description: The team's score for the race, as the handbook defines it.
        data_tests: [not_null]
      - name: place_on_points
        description: The team's rank at this race by its score.
      - name: place_on_distance
        description: The team's rank at this race by the laps that its cars completed.
      - name: place_in_standings
        description: The team's place in the championship after this race.
        data_tests: [not_null]

  - name: fct_pit_crew_races
    description: One row for each team that made a racing stop at a race.
    columns:
      - name: racing_stops
        data_tests: [not_null]
      - name: seconds_lost
        description: The crew's total time beyond par.
      - name: crew_place
        description: The crew's rank for the award. See the handbook.
        data_tests: [not_null]

  - name: fct_component_pools
    description: One row for each driver's pool of one component, with one team in one season.
    columns:
      - name: units_seen
        description: Physical units that ran.
      - name: units_drawn
        description: Units charged against the allowance.
        data_tests: [not_null]
      - name: allowance
        description: Units that the handbook allows free of levy.
      - name: levy_eur
        description: What the team owes for the excess.
        data_tests: [not_null]

  - name: fct_fines
    description: One row for each fine in force, with what has been paid.
    columns:
      - name: team_id
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_teams')
                field: team_id
      - name: due_date
        description: The last day for paying on time. See the handbook.
        data_tests: [not_null]
      - name: balance_eur
        description: What is still owed of the fine itself.
        data_tests: [not_null]
      - name: days_late
        description: How long after the due date the latest receipt came. Zero if it was on time, or if
          nothing has come.

  - name: fct_race_gates
    description: One row for each race, with its tickets, gate and purse.
    columns:
      - name: race_id
        data_tests: [unique, not_null]
      - name: paid_tickets
        description: Tickets sold and not refunded, hospitality included.
      - name: gate_eur
        description: Ticket revenue.
        data_tests: [not_null]
      - name: purse_eur
        description: The prize money on offer. See the handbook.
        data_tests: [not_null]

  - name: fct_prize_money
    description: One row for each team at a race, with its prize.
    columns:
      - name: race_id
        data_tests:
          - relationships:
              arguments:
                to: ref('fct_race_gates')
                field: race_id
      - name: prize_place
        description: The place for which the team is paid. See the handbook.
        data_tests: [not_null]
      - name: prize_eur
        description: The team's part of the purse.
        data_tests: [not_null]

  - name: fct_driver_fees
    description: One row for each car entered in a race, with its driver's pay in euros.
    columns:
      - name: driver_id
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_drivers')
                field: driver_id
      - name: fee_eur
        description: The part of the race fee earned under the handbook.
      - name: pay_eur
        description: Fee and bonuses together.
        data_tests: [not_null]
