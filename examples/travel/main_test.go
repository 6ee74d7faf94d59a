package main

func Example() {
	main()
	// Output:
	// (offline: a local server gives scripted answers; add the argument "live" to ask real models)
	// A planned run:
	//   booked flight-Oslo
	//   no hotel in Oslo
	//   cancelled flight-Oslo
	// action_failed with these undone: [flight_book]
	// An agent:
	//   booked flight-Oslo
	//   no hotel in Oslo
	//   cancelled flight-Oslo
	//   booked flight-Bergen
	//   booked hotel-Bergen
	// Oslo was full, so you are going to Bergen.
}
