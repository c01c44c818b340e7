version: 2

models:
  - name: rpt_driver_championship
    description: The drivers' table of each season, for the yearbook.
    columns:
      - name: championship_place
        description: The driver's final place over the rounds loaded.
        data_tests: [not_null]
      - name: points_dropped
        description: Points scored that do not count towards the title.

  - name: rpt_team_championship
    description: The teams' table of each season, for the yearbook.
    columns:
      - name: points
        description: The team's total over the rounds loaded.
        data_tests: [not_null]
      - name: double_finishes
        description: Races at which both cars were credited with a finish.
      - name: rounds_led
        description: Rounds after which the team led the standings.

  - name: rpt_qualifying_form
    description: One row for each driver and season, for the broadcasters' notes.
    columns:
      - name: poles
        data_tests: [not_null]
      - name: pole_gap_seconds
        description: How far the driver's pole laps fell short of the best lap, in total.
      - name: places_gained
        description: Net places made up from the grid, in races where the driver was classified.
      - name: duels
        description: Qualifying duels with a teammate that count.

  - name: rpt_pit_crew_league
    description: One row for each team and season, for the crew awards.
    columns:
      - name: racing_stops
        data_tests: [not_null]
      - name: award_race_seconds
        description: Time spent on racing stops at the races where the crew took the award.
      - name: stints
        description: Runs between visits to the pit lane.

  - name: rpt_reliability
    description: One row for each team and season, for the technical working group.
    columns:
      - name: starts
        data_tests: [not_null]
      - name: km_per_failure
        description: Race distance for each technical failure.
      - name: component_km
        description: Weekend distance of engines and of gearboxes, added together.
      - name: levy_eur
        description: Levies for units beyond the allowance.
        data_tests: [not_null]

  - name: rpt_licence_watch
    description: One row for each driver and season with a stewards' case, for the race director.
    columns:
      - name: decisions
        data_tests: [not_null]
      - name: minutes_waited
        description: Time from the start to the decision, added up over race incidents.
      - name: peak_points
        description: The most points on the licence after any of the season's decisions.
      - name: warnings
        description: Formal warnings due under the handbook.

  - name: rpt_fines_ledger
    description: One row for each team and season, for credit control.
    columns:
      - name: fined_eur
        description: Fines in force, before surcharges.
        data_tests: [not_null]
      - name: paid_on_time_eur
        description: Money received by the due date.
      - name: balance_eur
        description: Fines still unpaid.

  - name: rpt_gate_receipts
    description: One row for each region and season, for the commercial board.
    columns:
      - name: attendance
        description: The published crowd, as the handbook defines it.
        data_tests: [not_null]
      - name: gate_eur
        description: Ticket revenue.
        data_tests: [not_null]
      - name: retained_eur
        description: What the series keeps of gate and hosting fees after funding the purses.

  - name: rpt_prize_money
    description: One row for each team and season, for the teams' annual statements.
    columns:
      - name: prize_eur
        data_tests: [not_null]
      - name: top_prizes
        description: Races at which the team was placed first for prize money.
      - name: earnings_place
        description: The team's rank by prize money in the season.

  - name: rpt_driver_pay
    description: One row for each driver, team and season, for the cost cap audit.
    columns:
      - name: appearances
        description: Races for which the driver was entered.
        data_tests: [not_null]
      - name: bonuses_eur
        description: Points and podium bonuses.
      - name: pay_eur
        description: Fees and bonuses together.
        data_tests: [not_null]
