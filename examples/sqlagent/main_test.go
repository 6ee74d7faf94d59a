package main

func Example() {
	main()
	// Output:
	// (offline: a local server gives scripted answers; add the argument "live" to ask real models)
	// write_query: rejected
	//   SQL logic error: no such column: price (1); the answer was: {"sql":"SELECT name, sum(quantity * price) FROM sales JOIN products ON id = product_id GROUP BY 1 ORDER BY 2 DESC"}
	// write_query: succeeded
	// fetch_rows: succeeded
	// goal_achieved [[desk 200] [lamp 150]]
}
