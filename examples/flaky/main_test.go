package main

func Example() {
	main()
	// Output:
	// QOS                     STATUS         CALLS  REPLANS  WHAT HAPPENED
	// none                    goal_achieved  3      2        plan timeout plan timeout plan ok
	// 3 attempts, idempotent  goal_achieved  3      0        plan timeout timeout ok
	// 2 attempts, idempotent  goal_achieved  3      1        plan timeout timeout plan ok
}
