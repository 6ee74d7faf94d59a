package main

import (
	"strings"

	"github.com/goapher/goapher/internal/testing/fakellm"
)

// script names a column wrongly until a prompt shows it the database's error.
func script(r fakellm.Request) fakellm.Reply {
	column := "price"
	if strings.Contains(r.Last(), "no such column: price") {
		column = "unit_price"
	}
	return fakellm.Reply{Text: `{"sql": "SELECT name, sum(quantity * ` + column + `) FROM sales JOIN products ON id = product_id GROUP BY 1 ORDER BY 2 DESC"}`}
}
