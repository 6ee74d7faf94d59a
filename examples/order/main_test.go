package main

func Example() {
	main()
	// Output:
	// declined card
	//   reserve: succeeded
	//   charge_primary: failed
	//   charge_backup: succeeded
	//   ship: succeeded
	//   goal_achieved; the shop now has 1 reserved, 1 charged, 1 shipped
	// timeout after the charge
	//   reserve: succeeded
	//   charge_primary: unknown
	//   charge_primary: happened? true
	//   ship: succeeded
	//   goal_achieved; the shop now has 2 reserved, 2 charged, 2 shipped
	// rollback
	//   reserve: succeeded
	//   charge_primary: succeeded
	//   ship: failed
	//   charge_primary: undone
	//   reserve: undone
	//   action_failed; the shop now has 2 reserved, 2 charged, 2 shipped
}
