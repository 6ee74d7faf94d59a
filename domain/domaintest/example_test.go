package domaintest_test

import (
	"fmt"
	"log"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/domain/domaintest"
)

func ExampleCheck() {
	dom, err := domain.Parse("report.yaml", []byte(`
goal: {fetched: true}
actions:
  - {name: fetch, effects: {fetched: true}, cost: 1}
  - {name: mirror, effects: {fetched: true}, cost: 2}
tests:
  - {name: takes the cheap route, plan: [fetch]}
  - {name: needs neither route, survives: 2}
`), domain.Options{})
	if err != nil {
		log.Fatal(err)
	}
	t := &recorder{} // in a real test, its *testing.T
	for _, test := range dom.Tests {
		fmt.Println(test.Name+":", domaintest.Check(t, dom, test))
	}
	// Output:
	// takes the cheap route: true
	// needs neither route: false
}
