version: 2
seeds:
  - name: raw_aircraft
    description: The federal registry's entries for the aircraft in the schedule.
    config:
      column_types:
        tailnum: varchar
        carrier: varchar
        year: integer
        manufacturer: varchar
        model: varchar

  - name: raw_aircraft_types
    description: Engineering's list of aircraft types.
    config:
      column_types:
        registry_model: varchar
        type_code: varchar
        seats: integer
        mtow_lb: integer
        mlw_lb: integer
        burn_gph: integer

  - name: raw_airports
    description: Airports and their time zones.
    config:
      column_types:
        faa: varchar
        name: varchar
        tzone: varchar

  - name: raw_carriers
    description: The carriers that fly for the group.
    config:
      column_types:
        carrier: varchar
        name: varchar
        segment: varchar
        usual_type: varchar

  - name: raw_claims
    description: The claims desk's feed of updates to passengers' expense claims.
    config:
      column_types:
        claim_no: integer
        booking_ref: varchar
        flight_id: integer
        expense_type: varchar
        currency: varchar
        amount_claimed: decimal(12, 2)
        filed_on: date
        updated_on: date
        status: varchar
        amount_approved: decimal(12, 2)

  - name: raw_deicing_jobs
    description: Job sheets from the de-icing providers, in daily batches.
    config:
      column_types:
        job_no: varchar
        batch_id: integer
        provider: varchar
        flight_id: integer
        fluid: varchar
        gallons: integer
        price_per_gallon: decimal(8, 2)
        callout_fee: decimal(8, 2)

  - name: raw_delay_codes
    description: The reasons that a station may give for a delay.
    config:
      column_types:
        code: integer
        label: varchar
        category: varchar

  - name: raw_delay_reports
    description: The stations' reports on delayed and cancelled departures, in daily batches.
    config:
      column_types:
        flight_id: integer
        line_no: integer
        batch_id: integer
        station: varchar
        code: integer
        duration: varchar

  - name: raw_flights
    description: The carriers' movement records, in daily batches.
    config:
      column_types:
        flight_id: integer
        batch_id: integer
        flight_date: date
        carrier: varchar
        flight: integer
        tailnum: varchar
        origin: varchar
        dest: varchar
        sched_dep_time: integer
        sched_arr_time: integer
        dep_delay: integer
        arr_delay: integer
        air_time: integer
        distance: integer
        status: varchar

  - name: raw_fuel_prices
    description: The fuel suppliers' quotes.
    config:
      column_types:
        quote_id: integer
        supplier: varchar
        airport: varchar
        issued_on: date
        valid_from: date
        valid_to: date
        base_price: decimal(8, 4)
        into_plane_fee: decimal(8, 4)
        tax: decimal(8, 4)

  - name: raw_fuel_tickets
    description: The fuel suppliers' tickets, in daily batches.
    config:
      column_types:
        supplier: varchar
        ticket_no: integer
        batch_id: integer
        flight_id: integer
        movement: varchar
        delivered_on: date
        invoiced_on: date
        volume: decimal(8, 1)

  - name: raw_fx_rates
    description: Treasury's exchange rates.
    config:
      column_types:
        currency: varchar
        rate_date: date
        usd_rate: decimal(8, 4)

  - name: raw_landing_tariffs
    description: Airports' tariffs, as their billing agents publish them.
    config:
      column_types:
        airport: varchar
        billing_agent: varchar
        valid_from: date
        valid_to: date
        rate: decimal(8, 4)
        minimum_fee: decimal(8, 2)
        night_pct: integer

  - name: raw_leases
    description: Legal's register of aircraft leases.
    config:
      column_types:
        lease_id: integer
        tailnum: varchar
        lessor: varchar
        signed_on: date
        start_date: date
        end_date: date
        monthly_rent: decimal(12, 2)
        hourly_reserve: decimal(8, 2)
        cycle_reserve: decimal(8, 2)

  - name: raw_load_messages
    description: Head counts from departure control, in daily batches.
    config:
      column_types:
        flight_id: integer
        batch_id: integer
        version: integer
        seats: integer
        booked: integer
        adults: integer
        children: integer
        infants: integer
        staff: integer

  - name: raw_utc_offsets
    description: Each time zone's offset from UTC, by season.
    config:
      column_types:
        tzone: varchar
        valid_from: date
        valid_to: date
        offset_hours: integer

  - name: raw_weather
    description: The weather service's hourly observations, in daily batches.
    config:
      column_types:
        observation_id: integer
        batch_id: integer
        station: varchar
        observed_at: timestamp
        received_at: timestamp
        temp: decimal(5, 2)
        wind_speed: decimal(5, 2)
        precip: decimal(4, 2)
        visib: decimal(4, 2)

  - name: raw_work_orders
    description: Work orders from the maintenance shops.
    config:
      column_types:
        order_no: integer
        opened_at: timestamp
        signed_off_at: timestamp
        released_at: timestamp
        batch_id: integer
        shop: varchar
        tailnum: varchar
        work_type: varchar
        cost: decimal(12, 2)
