package main

func Example() {
	main()
	// Output:
	// [{mug 4} {pot 2}] to the city
	//   ask_carrier: succeeded
	//   pick/mug/near: succeeded
	//   pick/pot/far: succeeded
	//   ship_express: succeeded
	//   reached {arrives: "tomorrow"}; replans: 0; mugs 2 near and 50 far, pots 1 near and 8 far
	// [{mug 4} {pot 1}] to an island
	//   ask_carrier: succeeded
	//   ask_carrier found service = "standard"
	//   pick/mug/far: succeeded
	//   pick/pot/near: succeeded
	//   ship_standard: succeeded
	//   reached {arrives: "this week"}; replans: 0; mugs 2 near and 46 far, pots 0 near and 8 far
	// [{mug 2} {vase 1}] to the city
	//   ask_carrier: succeeded
	//   pick/mug/near: succeeded
	//   pick/vase/near: failed
	//   refund: succeeded
	//   pick/mug/near: undone
	//   reached {refunded: true}; replans: 1; mugs 2 near and 46 far, pots 0 near and 8 far
}
