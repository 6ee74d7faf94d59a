package main

import (
	"fmt"
	"strings"

	"github.com/goapher/goapher/internal/testing/fakellm"
)

// script reads only the last message, so all that it knows of its earlier guesses comes from the failure summary.
func script(r fakellm.Request) fakellm.Reply {
	if strings.Contains(r.Last(), `"right"`) {
		return fakellm.Reply{Text: "Found it."}
	}
	tool, low, high := "guess_number", 1, 10
	if len(r.Messages) == 1 {
		tool = "guess_the_number"
	}
	for n := 1; n <= 10; n++ {
		if strings.Contains(r.Last(), fmt.Sprintf(" %d is too low", n)) {
			low = n + 1
		}
		if strings.Contains(r.Last(), fmt.Sprintf(" %d is too high", n)) {
			high = min(high, n-1)
		}
	}
	return fakellm.Reply{Calls: []fakellm.Call{{Name: tool, Arguments: fmt.Sprintf(`{"number": %d}`, (low+high)/2)}}}
}
