package main

func Example() {
	main()
	// Output:
	// (offline: a local server gives scripted answers; add the argument "live" to ask real models)
	// guess_the_number: there is no such tool
	// guess_number: 5 is too high
	// guess_number: 2 is too low
	// Found it. (5 turns)
}
