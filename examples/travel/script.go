package main

import (
	"strings"

	"github.com/goapher/goapher/internal/testing/fakellm"
)

// script books Oslo, and then Bergen if it is told that its flight was rolled back.
func script(r fakellm.Request) fakellm.Reply {
	both := func(city string) fakellm.Reply {
		arguments := `{"city": "` + city + `"}`
		return fakellm.Reply{Calls: []fakellm.Call{{Name: "flight_book", Arguments: arguments}, {Name: "hotel_book", Arguments: arguments}}}
	}
	switch {
	case len(r.Messages) == 1:
		return both("Oslo")
	case strings.Contains(r.Last(), "flight_book(city=Oslo)"):
		return both("Bergen")
	}
	return fakellm.Reply{Text: "Oslo was full, so you are going to Bergen."}
}
