version: 2
models:
  - name: stg_flights
    description: One row for each scheduled departure from a New York airport, as the operating carrier
      reported it.
    columns:
      - name: flight_id
        description: The group's identifier of the departure.
        data_tests: [unique, not_null]
      - name: flight_date
        description: The day on which it was scheduled to leave, in New York.
        data_tests: [not_null]
      - name: carrier_code
        description: The operating carrier.
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_carriers')
                field: carrier_code
      - name: tail_number
        description: The aircraft. Empty for some flights that were cancelled before one was assigned.
      - name: destination
        description: The scheduled destination.
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_airports')
                field: airport_code
      - name: scheduled_departure_at
        description: Timetabled departure, on the New York clock.
      - name: scheduled_arrival_minute
        description: Timetabled arrival, in minutes after midnight on the destination's clock.
      - name: departure_delay
        description: Minutes behind schedule on leaving the gate. Negative when early.
      - name: arrival_delay
        description: Minutes behind schedule on reaching the gate. Known only for flights that arrived.
      - name: distance_miles
        description: Length of the route, in whole statute miles.
      - name: flight_status
        description: What became of the flight.
        data_tests:
          - accepted_values:
              arguments:
                values: [arrived, cancelled, diverted]

  - name: stg_carriers
    description: One row for each carrier that flies for the group.
    columns:
      - name: carrier_code
        description: Two-character airline code.
        data_tests: [unique, not_null]
      - name: usual_type_code
        description: The type assumed when a flight's aircraft cannot be identified.
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_aircraft_types')
                field: type_code

  - name: stg_airports
    description: One row for each airport in the network.
    columns:
      - name: airport_code
        description: Three-letter airport code.
        data_tests: [unique, not_null]
      - name: time_zone
        description: The zone that the airport's clocks follow.
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_utc_offsets')
                field: time_zone

  - name: stg_utc_offsets
    description: One row for each time zone and season, with the first and last flying day of the season.
    columns:
      - name: offset_minutes
        description: Local time less UTC.
        data_tests: [not_null]

  - name: stg_aircraft
    description: One row for each aircraft seen in the schedule, with its entry in the federal registry.
      A few entries are blank or describe another owner's light aircraft.
    columns:
      - name: tail_number
        description: Registration.
        data_tests: [unique, not_null]
      - name: registry_model
        description: The model as the registry spells it.

  - name: stg_aircraft_types
    description: One row for each aircraft type, with Engineering's planning figures.
    columns:
      - name: type_code
        description: The group's code for the type.
        data_tests: [unique, not_null]
      - name: registry_model
        description: The registry's name for it.
        data_tests: [unique]
      - name: standard_seats
        description: Seats in the type's standard cabin.

  - name: stg_weather
    description: One row for each hourly observation at a New York airport. Stations miss an hour now
      and then.
    columns:
      - name: observation_id
        description: The weather service's identifier.
        data_tests: [unique, not_null]
      - name: airport_code
        description: Where it was taken.
        data_tests:
          - accepted_values:
              arguments:
                values: [EWR, JFK, LGA]
      - name: observed_at
        description: The hour observed, on the New York clock.
        data_tests: [not_null]
      - name: temperature_f
        description: Air temperature in degrees Fahrenheit, to two decimals.
      - name: visibility_miles
        description: Visibility in statute miles, up to 10.

  - name: stg_load_messages
    description: One row for each flight, with the head count from departure control. A cancelled flight
      has bookings and nobody on board.
    columns:
      - name: flight_id
        description: The flight.
        data_tests:
          - not_null
          - relationships:
              arguments:
                to: ref('stg_flights')
                field: flight_id
      - name: reported_seats
        description: Seats on sale that day, where the gate gave the number.
      - name: booked_passengers
        description: Passengers who held a seat on the day.
        data_tests: [not_null]
      - name: infants
        description: Infants carried on a lap.
      - name: staff
        description: Employees travelling on passes, other than the working crew.

  - name: stg_delay_codes
    description: One row for each delay code that stations may use.
    columns:
      - name: delay_code
        description: The two-digit code.
        data_tests: [unique, not_null]
      - name: cause
        description: The family that the code belongs to.
        data_tests:
          - accepted_values:
              arguments:
                values: [air_traffic, crew, ground_handling, late_aircraft, technical, weather]

  - name: stg_delay_reports
    description: One row for each line of a station's report on a delayed or cancelled departure.
    columns:
      - name: flight_id
        description: The flight reported on.
        data_tests:
          - not_null
          - relationships:
              arguments:
                to: ref('stg_flights')
                field: flight_id
      - name: line_number
        description: The line's place in the report, from 1.
      - name: delay_code
        description: The reason given.
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_delay_codes')
                field: delay_code
      - name: delay_minutes
        description: Minutes put down to this reason. Zero for a cancellation.

  - name: stg_claims
    description: One row for each passenger expense claim, as it now stands.
    columns:
      - name: claim_number
        description: The number that the claims desk gave it.
        data_tests: [not_null]
      - name: booking_ref
        description: The booking that the claim is made under.
      - name: flight_id
        description: The disrupted flight.
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_flights')
                field: flight_id
      - name: expense_type
        description: What the money was spent on.
        data_tests:
          - accepted_values:
              arguments:
                values: [hotel, meal, transport]
      - name: claim_status
        description: Where the claim stands.
        data_tests:
          - accepted_values:
              arguments:
                values: [approved, open, rejected]
      - name: amount_approved
        description: What the desk allowed, in the claim's currency. Zero if rejected, empty while open.
      - name: decided_on
        description: The day of the decision. Empty while open.

  - name: stg_fx_rates
    description: One row for each currency and banking day.
    columns:
      - name: dollars_per_unit
        description: Treasury's rate, in US dollars for one unit of the currency.
        data_tests: [not_null]

  - name: stg_fuel_tickets
    description: One row for each delivery of fuel into an aircraft, or removal from one.
    columns:
      - name: supplier
        description: The fuel company.
        data_tests: [not_null]
      - name: ticket_number
        description: The supplier's own number for the movement.
        data_tests: [not_null]
      - name: flight_id
        description: The flight that was fuelled. Flights that came in with enough fuel have no ticket.
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_flights')
                field: flight_id
      - name: is_defuel
        description: True where fuel was pumped back out.
      - name: gallons
        description: Volume moved, in whole US gallons. Never negative.

  - name: stg_fuel_prices
    description: One row for each supplier, airport and day, with the price in force.
    columns:
      - name: quote_id
        description: The quote that the price comes from.
        data_tests: [not_null]
      - name: price_date
        description: The day on which it applies.
        data_tests: [not_null]
      - name: price_per_gallon
        description: Dollars a US gallon, made up as the handbook says.
        data_tests: [not_null]

  - name: stg_landing_tariffs
    description: One row for each airport and tariff period, with its first and last day.
    columns:
      - name: airport_code
        description: The airport that charges.
        data_tests:
          - not_null
          - relationships:
              arguments:
                to: ref('stg_airports')
                field: airport_code
      - name: billing_agent
        description: The firm that publishes and collects the airport's charges.
      - name: rate_per_1000_lb
        description: Dollars and whole cents for each 1,000 pounds of weight.
        data_tests: [not_null]
      - name: minimum_fee
        description: The least that a landing costs, in dollars, before any surcharge.
      - name: night_surcharge_rate
        description: Share added to the fee at night.

  - name: stg_leases
    description: One row for each aircraft lease. Aircraft with no lease are owned.
    columns:
      - name: lease_id
        description: The contract.
        data_tests: [unique, not_null]
      - name: tail_number
        description: The aircraft.
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_aircraft')
                field: tail_number
      - name: first_day
        description: The first day on which the lease is in force.
      - name: last_day
        description: The last day on which the lease is in force.
        data_tests: [not_null]
      - name: hourly_reserve
        description: Dollars set aside for maintenance for each hour of use.
      - name: cycle_reserve
        description: Dollars set aside for maintenance for each departure.

  - name: stg_work_orders
    description: One row for each visit of an aircraft to a maintenance shop. Times are on the New York
      clock.
    columns:
      - name: order_number
        description: The work order.
        data_tests: [unique, not_null]
      - name: tail_number
        description: The aircraft's registration.
        data_tests: [not_null]
      - name: work_type
        description: Why it went in.
        data_tests:
          - accepted_values:
              arguments:
                values: [check, defect, modification]
      - name: down_from
        description: When the aircraft left service.
      - name: down_until
        description: When its downtime ended, as the handbook defines it.

  - name: stg_deicing_jobs
    description: One row for each spraying of an aircraft. A flight that needs both fluids has two jobs.
    columns:
      - name: job_number
        description: The number under which the job was first reported.
        data_tests: [unique, not_null]
      - name: flight_id
        description: The flight treated.
        data_tests:
          - relationships:
              arguments:
                to: ref('stg_flights')
                field: flight_id
      - name: fluid_type
        description: Type I removes ice, and type IV holds it off.
        data_tests:
          - accepted_values:
              arguments:
                values: [type_i, type_iv]
      - name: gallons
        description: US gallons of fluid sprayed.
      - name: callout_fee
        description: The provider's listed fee for sending a truck, in dollars.
