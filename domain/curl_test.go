//go:build unix

package domain_test

import (
	"fmt"
	"net/http"
	"os/exec"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/graph"
)

func TestCurlThatLosesItsReplyIsNeverPaidTwice(t *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip("curl is not installed")
	}
	const asks = `, reconcile: {http: {url: "${env.URL}/card"}}`
	for _, c := range []struct {
		name, flags, keys string
		want              graph.Status
	}{
		{"its message raises a doubt", "-fsS", "qos: FIRE_ONCE", graph.InDoubt},
		{"silent, but reconciled", "-fs", "qos: FIRE_ONCE" + asks, graph.GoalAchieved},
		{"silent, but strict", "-fs", "qos: AT_MOST_ONCE", graph.InDoubt},
		{"strict and reconciled", "-fs", "qos: AT_MOST_ONCE" + asks, graph.GoalAchieved},
		{"silent, but its code is named", "-fs", "qos: {max_attempts: 3}, on_exit: {52: unknown}", graph.InDoubt},
	} {
		t.Run(c.name, func(t *testing.T) {
			var mu sync.Mutex
			var ledger []string
			serve(t, func(w http.ResponseWriter, r *http.Request) {
				mu.Lock()
				defer mu.Unlock()
				switch {
				case r.Method == http.MethodPost:
					if ledger = append(ledger, r.URL.Path+" "+r.FormValue("cents")); r.URL.Path == "/card" {
						panic(http.ErrAbortHandler)
					}
				case len(ledger) == 0:
					http.NotFound(w, r)
				}
			})
			res := run(t, parse(t, fmt.Sprintf(`
goal: {paid: true}
actions:
  - {name: card, cost: 1, effects: {paid: true}, run: 'curl -q %s --noproxy "*" -d cents=500 "$URL/card"', %s}
  - {name: wallet, cost: 2, effects: {paid: true}, qos: AT_MOST_ONCE, http: {url: "${env.URL}/wallet", form: {cents: 500}}}`, c.flags, c.keys)))
			assert.Equal(t, c.want, res.Status)
			mu.Lock()
			defer mu.Unlock()
			assert.Equal(t, []string{"/card 500"}, ledger)
		})
	}
}
