version: 2

seeds:
  - name: raw_circuits
    description: The series' register of circuits.
    config:
      column_types:
        circuit_id: varchar
        region: varchar
        utc_offset_hours: integer
    columns:
      - name: utc_offset_hours
        description: Hours by which the circuit's clock is ahead of UTC, all year.

  - name: raw_races
    description: The races held, from the sporting calendar.
    config:
      column_types:
        race_id: integer
        season: integer
        round_number: integer
        race_date: date
        circuit_id: varchar
        course_length_km: decimal(6,3)
        laps: integer
    columns:
      - name: race_id
        description: The season followed by the two-digit round.
      - name: laps
        description: Laps covered by the winner.

  - name: raw_race_events
    description: Start time and commercial terms of each race, from the promoter's agreement.
    config:
      column_types:
        race_id: integer
        starts_at: timestamp
        base_purse_eur: decimal(14,2)
        hosting_fee_eur: decimal(14,2)
    columns:
      - name: starts_at
        description: In UTC.

  - name: raw_teams
    description: The register of teams.
    config:
      column_types:
        team_id: varchar
        first_season: integer

  - name: raw_drivers
    description: The register of drivers.
    config:
      column_types:
        driver_id: varchar
        first_season: integer

  - name: raw_entries
    description: The entry lists, with a row for each unbroken run of rounds.
    config:
      column_types:
        season: integer
        team_id: varchar
        driver_id: varchar
        first_round: integer
        last_round: integer

  - name: raw_results
    description: Race classifications, as published in the stewards' bulletins.
    config:
      column_types:
        race_id: integer
        car_number: integer
        driver_id: varchar
        team_id: varchar
        position_text: varchar
        laps: integer
        reason_retired: varchar
        bulletin_no: integer
    columns:
      - name: position_text
        description: A position, or a code such as DNF (did not finish), NC (too few laps), DSQ (disqualified),
          DNS, DNQ or DNP (did not start, qualify or take part).
      - name: bulletin_no
        description: The bulletin's number within the race.

  - name: raw_grid
    description: Starting grids with qualifying times, from each circuit's timing provider.
    config:
      column_types:
        race_id: integer
        car_number: integer
        grid_position: varchar
        grid_penalty: varchar
        lap_time: varchar
        timing_provider: varchar
    columns:
      - name: grid_position
        description: A slot, or PL for the pit lane.
      - name: grid_penalty
        description: Places lost, or SFB for a start from the back.

  - name: raw_pit_stops
    description: Pit lane passes, from each circuit's timing provider.
    config:
      column_types:
        race_id: integer
        car_number: integer
        stop_number: integer
        lap: integer
        duration: varchar
        timing_provider: varchar
        batch_id: integer
    columns:
      - name: batch_id
        description: The delivery that the row came in.

  - name: raw_retirement_reasons
    description: The technical department's grouping of reasons for stopping.
    config:
      column_types:
        reason: varchar
        category: varchar

  - name: raw_points_scale
    description: Points for each position, with the days on which the scale applied.
    config:
      column_types:
        valid_from: date
        valid_to: date
        place: integer
        points: integer

  - name: raw_prize_shares
    description: Percentage of a race's purse for each place, with the days on which it applied.
    config:
      column_types:
        valid_from: date
        valid_to: date
        place: integer
        percentage: integer

  - name: raw_fx_rates
    description: The treasury's monthly exchange rates.
    config:
      column_types:
        currency: varchar
        rate_month: date
        euros_per_unit: decimal(8,4)

  - name: raw_contracts
    description: Drivers' terms, as lodged with the contracts registry by each team.
    config:
      column_types:
        terms_id: integer
        driver_id: varchar
        team_id: varchar
        valid_from: date
        valid_to: date
        currency: varchar
        race_fee: decimal(14,2)
        bonus_per_point: decimal(10,2)
        podium_bonus: decimal(10,2)

  - name: raw_component_fittings
    description: The scrutineers' records of engines and gearboxes, keyed in by each supplier.
    config:
      column_types:
        race_id: integer
        car_number: integer
        component: varchar
        supplier: varchar
        serial_no: varchar
        overhauled: varchar
        distance_km: integer
        revision: integer
        record_status: varchar

  - name: raw_ticket_sales
    description: Blocks of tickets, as reported by the ticket agencies.
    config:
      column_types:
        agency: varchar
        sale_no: integer
        race_id: integer
        ticket_class: varchar
        tickets: integer
        currency: varchar
        amount: decimal(14,2)
        tax: decimal(12,2)
        commission: decimal(12,2)
        status: varchar
        sold_on: date
        settled_on: date
        loaded_on: date
    columns:
      - name: sale_no
        description: The agency's own number for the sale.
      - name: tax
        description: Sales tax, at 20% of the price before tax.

  - name: raw_steward_decisions
    description: Decisions of the three stewards' panels, with their present status.
    config:
      column_types:
        case_no: integer
        race_id: integer
        car_number: integer
        panel: varchar
        session: varchar
        offence: varchar
        sanction: varchar
        fine_eur: decimal(12,2)
        licence_points: integer
        status: varchar
        issued_at: timestamp
        received_at: timestamp
    columns:
      - name: issued_at
        description: Stamped by the panel.
      - name: received_at
        description: Stamped by our gateway, in UTC.

  - name: raw_fine_payments
    description: Lines of our banks' statements that quote a stewards' case.
    config:
      column_types:
        line_id: integer
        statement_id: integer
        bank: varchar
        bank_reference: varchar
        case_no: integer
        amount_eur: decimal(12,2)
        value_date: varchar
        status: varchar
    columns:
      - name: line_id
        description: Rises in the order of loading.
      - name: statement_id
        description: Year, month and a one-digit sequence number.
