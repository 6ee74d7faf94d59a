package main

func Example() {
	main()
	// Output:
	// smooth: shipped; refunded: false
	//   invoice: succeeded
	//   payment: succeeded
	//   release: succeeded
	//   carrier: succeeded
	// uncollected: shipped; refunded: false
	//   invoice: succeeded
	//   payment: succeeded
	//   review: succeeded
	//   carrier: it did not succeed within 2s: not collected yet
	//   courier: succeeded
	// unreviewed: closed; refunded: true
	//   invoice: succeeded
	//   payment: succeeded
	//   apologise: succeeded
	// unpaid: closed; refunded: false
	//   invoice: succeeded
	//   payment: the event "paid" did not come within 2s
	//   apologise: succeeded
}
