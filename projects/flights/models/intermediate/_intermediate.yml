version: 2
models:
  - name: int_flight_times
    description: One row for each flight, with its times worked out on the New York and destination clocks.
    columns:
      - name: flight_id
        description: The flight.
        data_tests: [unique, not_null]
      - name: departed_at
        description: When it left the gate, on the New York clock. Empty if cancelled.
      - name: arrived_at
        description: When it reached the gate, on the New York clock. Empty unless it arrived.
      - name: arrived_local_at
        description: The same moment on the destination's clock.
      - name: scheduled_block_minutes
        description: Timetabled minutes from gate to gate.
        data_tests: [not_null]
      - name: block_minutes
        description: Actual minutes from gate to gate. Empty unless it arrived.

  - name: int_flight_passengers
    description: One row for each flight, with its aircraft type, capacity and passengers.
    columns:
      - name: flight_id
        description: The flight.
        data_tests: [not_null]
      - name: type_code
        description: The aircraft's type, or the carrier's usual one where no aircraft was assigned.
        data_tests: [not_null]
      - name: seats
        description: Capacity, as the handbook defines it.
        data_tests: [not_null]
      - name: passengers
        description: Passengers carried, as the handbook defines them.
      - name: booked_passengers
        description: Passengers who held a seat on the day.

  - name: int_flight_delay_causes
    description: One row for each flight that a station reported on, with the cause that it is booked
      to.
    columns:
      - name: flight_id
        description: The flight.
        data_tests: [unique, not_null]
      - name: main_cause
        description: The cause that the handbook picks from the report.
        data_tests: [not_null]
      - name: is_airline_fault
        description: Whether the group answers for that cause. See the handbook.
      - name: reported_minutes
        description: Minutes on all lines of the report.

  - name: int_weather_hours
    description: One row for each observation, classed by what it means for flying.
    columns:
      - name: observation_id
        description: The observation.
        data_tests: [unique]
      - name: is_adverse
        description: Whether it was bad weather, as the handbook defines it.
        data_tests: [not_null]
      - name: is_frost_risk
        description: Whether the winter plan was in force. See the handbook.

  - name: int_flight_weather
    description: One row for each flight, with the weather at its New York airport.
    columns:
      - name: flight_id
        description: The flight.
        data_tests: [unique, not_null]
      - name: observed_at
        description: The observation that the handbook assigns to the flight.
      - name: in_adverse_weather
        description: Whether that observation was bad weather.

  - name: int_aircraft_rotations
    description: One row for each flight that left the gate, placed in its aircraft's sequence of New
      York departures.
    columns:
      - name: flight_id
        description: The flight.
        data_tests: [unique, not_null]
      - name: is_first_departure
        description: Whether it was the aircraft's first from New York on its scheduled day.
      - name: previous_arrival_delay
        description: How late the aircraft's previous flight of that day arrived.

  - name: int_claims_in_dollars
    description: One row for each expense claim, valued in US dollars.
    columns:
      - name: flight_id
        description: The disrupted flight.
        data_tests: [not_null]
      - name: days_to_file
        description: Days from the flight's scheduled date to the filing of the claim.
      - name: claimed_dollars
        description: What was asked for, at the rate that the handbook prescribes.
        data_tests: [not_null]
      - name: approved_dollars
        description: What the desk allowed, at the same rate. Zero unless approved.

  - name: int_fuel_priced
    description: One row for each fuel ticket, priced before rebates.
    columns:
      - name: flight_id
        description: The flight that was fuelled.
        data_tests: [not_null]
      - name: billed_gallons
        description: Gallons that count towards the bill. See the handbook for defuelling.
      - name: price_per_gallon
        description: The price that the handbook prescribes for the ticket.
        data_tests: [not_null]
      - name: gross_cost
        description: Dollars before rebates.

  - name: int_flight_deicing
    description: One row for each flight that was de-iced.
    columns:
      - name: flight_id
        description: The flight.
        data_tests: [unique, not_null]
      - name: callout_cost
        description: Truck fees owed, as the handbook counts them.
      - name: deicing_cost
        description: Fluid and truck fees together, in dollars.
        data_tests: [not_null]

  - name: int_aircraft_usage
    description: One row for each aircraft and day on which it flew from New York. The handbook says which
      day a flight belongs to.
    columns:
      - name: tail_number
        description: The aircraft.
        data_tests: [not_null]
      - name: cycles
        description: Departures, diverted ones included.
      - name: block_minutes
        description: Gate-to-gate minutes. A diverted flight counts its timetabled minutes.
      - name: airborne_minutes
        description: Minutes in the air, where reported.

  - name: int_aircraft_downtime
    description: One row for each aircraft and calendar day with time in a maintenance shop.
    columns:
      - name: tail_number
        description: The aircraft.
        data_tests: [not_null]
      - name: down_minutes
        description: Minutes of that day spent out of service.
        data_tests: [not_null]
      - name: maintenance_cost
        description: Cost of the work orders opened that day.

  - name: int_lease_days
    description: One row for each leased aircraft and day of the period, with the terms in force.
    columns:
      - name: lease_id
        description: The lease in force.
        data_tests:
          - not_null
          - relationships:
              arguments:
                to: ref('stg_leases')
                field: lease_id
      - name: daily_rent
        description: The day's share of the monthly rent, as the handbook spreads it, before any relief.
        data_tests: [not_null]
