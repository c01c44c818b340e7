version: 2
models:
  - name: dim_dates
    description: One row for each day of the reporting period.
    columns:
      - name: calendar_date
        description: The day.
        data_tests: [unique, not_null]
      - name: week_start
        description: The Monday of its week.

  - name: dim_aircraft
    description: One row for each aircraft in the fleet.
    columns:
      - name: tail_number
        description: Registration.
        data_tests: [unique, not_null]
      - name: type_code
        description: Its type. Where the registry's entry is of no use, the carrier's usual type.
        data_tests: [not_null]
      - name: is_type_assumed
        description: True where the type is the carrier's usual one for want of a better.

  - name: fct_flights
    description: One row for each scheduled flight, with its outcome, load and cause of delay.
    columns:
      - name: flight_id
        description: The flight.
        data_tests: [not_null]
      - name: flight_status
        description: What became of it.
        data_tests:
          - accepted_values:
              arguments:
                values: [arrived, cancelled, diverted]
      - name: is_late
        description: Whether an arrived flight was late, as the handbook defines it. False for all others.
        data_tests: [not_null]
      - name: is_on_time
        description: Whether it arrived and was not late.
      - name: main_cause
        description: The cause that it is booked to, or unreported.
        data_tests: [not_null]
      - name: seat_miles
        description: Capacity times distance, for flights that arrived.
      - name: passenger_miles
        description: Passengers times distance, for flights that arrived.

  - name: fct_compensation
    description: One row for each flight on which the passenger charter pays compensation.
    columns:
      - name: flight_id
        description: The flight.
        data_tests:
          - not_null
          - relationships:
              arguments:
                to: ref('stg_flights')
                field: flight_id
      - name: disruption
        description: Why it pays.
        data_tests:
          - accepted_values:
              arguments:
                values: [cancellation, delay]
      - name: passengers_owed
        description: How many people are paid.
      - name: compensation
        description: Dollars owed for the flight.
        data_tests: [not_null]

  - name: fct_claims
    description: One row for each expense claim, with what the group pays on it.
    columns:
      - name: claim_number
        description: The claims desk's number.
        data_tests: [not_null]
      - name: is_in_time
        description: Whether it was filed within the handbook's deadline.
      - name: reimbursed_dollars
        description: What is paid once the deadline and the cap are applied.
        data_tests: [not_null]

  - name: fct_fuel_purchases
    description: One row for each fuel ticket, with its share of the volume rebate.
    columns:
      - name: supplier
        description: The fuel company.
        data_tests: [not_null]
      - name: week_start
        description: The Monday of the week of delivery.
      - name: rebate
        description: Dollars earned back on this ticket. See the handbook.
      - name: net_cost
        description: Dollars after the rebate.
        data_tests: [not_null]

  - name: fct_landing_fees
    description: One row for each flight that landed at its scheduled destination, with what that airport
      charges.
    columns:
      - name: flight_id
        description: The flight.
        data_tests: [not_null]
      - name: chargeable_weight
        description: The weight charged for, in thousands of pounds. See the handbook.
      - name: is_night
        description: Whether the night surcharge applies. See the handbook.
      - name: landing_fee
        description: Dollars, surcharge included.
        data_tests: [not_null]

  - name: fct_aircraft_days
    description: One row for each aircraft and day of the period, whether or not it flew from New York.
    columns:
      - name: tail_number
        description: The aircraft.
        data_tests: [not_null]
      - name: cycles
        description: Departures from New York that belong to the day.
        data_tests: [not_null]
      - name: down_minutes
        description: Minutes out of service, for any kind of work.
      - name: defect_minutes
        description: The part of them spent on defects.
      - name: check_minutes
        description: The part of them spent on routine checks.

  - name: fct_lease_charges
    description: One row for each leased aircraft and day, with what is owed to the lessor.
    columns:
      - name: lease_id
        description: The lease in force.
        data_tests: [not_null]
      - name: rent_relief
        description: Rent waived for the day. See the handbook.
      - name: rent_due
        description: Rent after relief, in dollars.
        data_tests: [not_null]
      - name: reserves_due
        description: Maintenance reserves on the day's flying from New York, in dollars.

  - name: fct_airport_days
    description: One row for each New York airport and day, with its weather and how its schedule fared.
    columns:
      - name: airport_code
        description: The airport.
        data_tests:
          - accepted_values:
              arguments:
                values: [EWR, JFK, LGA]
      - name: adverse_hours
        description: Observations of bad weather that day.
      - name: frost_hours
        description: Observations under the winter plan that day.
      - name: flights_in_adverse_weather
        description: Scheduled flights whose own observation was bad weather.

  - name: fct_flight_costs
    description: One row for each scheduled flight, with the operating costs that can be traced to it.
    columns:
      - name: flight_id
        description: The flight.
        data_tests: [not_null]
      - name: direct_cost
        description: Fuel after rebates, landing and de-icing, in dollars.
        data_tests: [not_null]
