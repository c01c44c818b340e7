version: 2

models:
  - name: stg_races
    description: One row for each race in the load.
    columns:
      - name: race_id
        description: The season followed by the two-digit round.
        data_tests: [unique, not_null]
      - name: circuit_id
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_circuits')
                field: circuit_id
      - name: race_date
        description: Race day, on the circuit's calendar.
        data_tests: [not_null]
      - name: race_laps
        description: The full race distance in laps, as covered by the winner.

  - name: stg_circuits
    description: One row for each circuit.
    columns:
      - name: circuit_id
        data_tests: [unique, not_null]
      - name: region
        description: The commercial region.
        data_tests:
          - accepted_values:
              arguments:
                values: [Europe, Americas, Asia-Pacific, Middle East]
      - name: utc_offset_hours
        description: Hours by which the circuit's clock is ahead of UTC.

  - name: stg_race_events
    description: One row for each race, with its start time and commercial terms.
    columns:
      - name: race_id
        data_tests: [unique]
      - name: base_purse_eur
        description: The prize money that the series guarantees.
        data_tests: [not_null]
      - name: hosting_fee_eur
        description: What the promoter pays the series to hold the race.

  - name: stg_teams
    description: One row for each team on the register.
    columns:
      - name: team_id
        data_tests: [unique, not_null]
      - name: first_season
        description: The team's first season in our records, which begin in 2010.

  - name: stg_drivers
    description: One row for each driver on the register.
    columns:
      - name: driver_id
        data_tests: [unique, not_null]
      - name: first_season
        description: The driver's first season in our records, which begin in 2010.

  - name: stg_entries
    description: One row for each unbroken run of rounds for which a team entered a driver.
    columns:
      - name: team_id
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_teams')
                field: team_id
      - name: driver_id
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_drivers')
                field: driver_id
      - name: last_round
        description: The last round of the run, included.

  - name: stg_points_scale
    description: One row for each scoring position of each points scale.
    columns:
      - name: points
        description: Points for the position.
        data_tests: [not_null]
      - name: valid_to
        description: The last day of the scale, included.

  - name: stg_prize_shares
    description: One row for each paid place of each prize schedule.
    columns:
      - name: purse_share
        description: The place's fraction of a race's purse.
        data_tests: [not_null]
      - name: valid_to
        description: The last day of the schedule, included.

  - name: stg_fx_rates
    description: One row for each currency and month.
    columns:
      - name: currency
        data_tests:
          - accepted_values:
              arguments:
                values: [EUR, GBP, USD, CHF]
      - name: euros_per_unit
        description: What one unit of the currency is worth in euros.
        data_tests: [not_null]

  - name: stg_retirement_reasons
    description: One row for each reason for stopping, spelt as the timing sheets spell it.
    columns:
      - name: stop_reason
        data_tests: [unique]
      - name: reason_category
        description: The technical department's grouping. Wheels include tyres, and an incident is a crash
          or a spin.
        data_tests:
          - accepted_values:
              arguments:
                values: [power_unit, transmission, chassis, wheels, incident, infringement, other]

  - name: stg_results
    description: One row for each car entered in a race, with its official result.
    columns:
      - name: race_id
        data_tests:
          - not_null
          - relationships:
              arguments:
                to: ref('stg_races')
                field: race_id
      - name: driver_id
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_drivers')
                field: driver_id
      - name: finish_position
        description: The official position. Empty for a car that was not classified.
      - name: outcome
        description: A classified car has a position. A retired car started, and has none.
        data_tests:
          - accepted_values:
              arguments:
                values: [classified, retired, disqualified, did_not_start]
      - name: stop_reason
        description: Why the car stopped or was excluded. A classified car that stopped late has one too.

  - name: stg_grid
    description: One row for each car on a starting grid.
    columns:
      - name: race_id
        data_tests:
          - not_null
          - relationships:
              arguments:
                to: ref('stg_races')
                field: race_id
      - name: grid_slot
        description: Where the car started. See the handbook for pit lane starts.
      - name: has_grid_penalty
        description: Whether the car was moved back on the grid.
      - name: lap_seconds
        description: The car's qualifying lap. Empty if it set none.

  - name: stg_pit_stops
    description: One row for each visit of a car to the pit lane.
    columns:
      - name: race_id
        data_tests:
          - not_null
          - relationships:
              arguments:
                to: ref('stg_races')
                field: race_id
      - name: stop_number
        description: Counts the car's visits within the race.
      - name: duration_seconds
        description: Time from pit entry to pit exit.
        data_tests: [not_null]

  - name: stg_steward_decisions
    description: One row for each case that the stewards decided.
    columns:
      - name: case_no
        data_tests: [unique, not_null]
      - name: is_race_incident
        description: Whether the case arose in the race, and not earlier in the weekend.
      - name: sanction
        data_tests:
          - accepted_values:
              arguments:
                values: [fine, reprimand, time_penalty, grid_penalty]
      - name: appeal_state
        description: Where the case stands today.
        data_tests:
          - accepted_values:
              arguments:
                values: [standing, under_appeal, overturned]
      - name: issued_at_utc
        description: When the panel issued the decision.
        data_tests: [not_null]

  - name: stg_component_fittings
    description: One row for each engine and gearbox on a car at a race.
    columns:
      - name: component
        data_tests:
          - accepted_values:
              arguments:
                values: [engine, gearbox]
      - name: serial_no
        description: Identifies the physical unit.
        data_tests: [not_null]
      - name: was_overhauled
        description: Whether the unit's seals were broken for an overhaul since its previous race.
      - name: distance_km
        description: Distance run over the whole weekend.

  - name: stg_contracts
    description: One row for each set of terms between a driver and a team.
    columns:
      - name: terms_id
        data_tests: [unique, not_null]
      - name: driver_id
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_drivers')
                field: driver_id
      - name: valid_to
        description: The last day on which the terms apply.
        data_tests: [not_null]
      - name: race_fee
        description: The full fee for one race, in the contract's currency.
        data_tests: [not_null]
      - name: bonus_per_point
        description: In the contract's currency, as is the podium bonus.

  - name: stg_ticket_sales
    description: One row for each sale of a block of tickets, in its latest state.
    columns:
      - name: sale_no
        description: The agency's own number for the sale, as delivered.
        data_tests: [not_null]
      - name: race_id
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_races')
                field: race_id
      - name: gross_amount
        description: What the buyers paid, in the sale's currency.
        data_tests: [not_null]
      - name: sale_status
        data_tests:
          - accepted_values:
              arguments:
                values: [paid, refunded, complimentary]
      - name: settled_on
        description: The day on which the agency passed on the money.

  - name: stg_fine_payments
    description: One row for each payment towards a fine.
    columns:
      - name: bank_reference
        description: The bank's own reference for the payment.
        data_tests: [not_null]
      - name: case_no
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_steward_decisions')
                field: case_no
      - name: paid_on
        description: The payment's value date.
      - name: payment_status
        description: Pending is on its way through clearing, held awaits the bank's compliance checks,
          and returned went back to the payer.
        data_tests:
          - accepted_values:
              arguments:
                values: [cleared, pending, held, returned]
      - name: is_received
        description: Whether the handbook treats the money as received.
