package report_test

import (
	"context"
	"encoding/xml"
	"fmt"
	"log"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/tune"
	"github.com/goapher/goapher/tune/fault"
	"github.com/goapher/goapher/tune/report"
)

func scenario(action string, p fault.Profile) tune.Scenario {
	return tune.Scenario{
		Actions: []goap.ActionSpec{{Name: action, Effects: goap.Effects{"done": true}, Qos: qos.ActionQos{MaxAttempts: 1, Idempotent: true}}},
		Goal:    goals.GoalSpec{Conditions: goap.Conditions{"done": true}, MaxReplans: goals.NoReplans},
		Faults:  fault.Model{action: p},
	}
}

func ExampleTable() {
	s := scenario("call", fault.Profile{FailureRate: 0.25, Latency: time.Second})
	summary, err := tune.Simulate(context.Background(), s, tune.SimulateOptions{Runs: 1000})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(report.Table(report.Column{Title: "one attempt", Summary: summary}))
	// Output:
	// one attempt
	// success rate    74.70%  (71.91% to 77.30%)
	//   terminated    25.30%
	// mean cost       0
	// mean attempts   1
	// mean replans    0
	// mean time       1s
	// p50 time        1s
	// p95 time        1s
	// p99 time        1s
}

func TestNamesStayTextAndEveryChartIsWellFormedWhateverTheRuns(t *testing.T) {
	const name = "<script>$\\x^{&\"\x1b"
	for _, p := range []fault.Profile{{}, {FailureRate: 1}, {Latency: 1}, {Latency: 700 * time.Hour}, {FailureRate: 0.01, Latency: 1, LatencyP99: time.Hour}} {
		for _, runs := range []int{1, 100} {
			opts := tune.Options{Objective: tune.Fastest, Runs: runs, Attempts: []int{2}, Backoffs: []time.Duration{}, SuccessRate: 0.5}
			r, err := tune.Recommend(t.Context(), scenario(name, p), opts)
			require.NoError(t, err)

			var page strings.Builder
			require.NoError(t, report.Tuning(&page, name, r))
			require.NoError(t, report.Simulation(&page, name, report.Column{Title: name, Summary: r.Today}))
			for _, bad := range []string{"<script", "\x1b", "NaN", "Inf", "src=", "href="} {
				assert.NotContains(t, page.String(), bad, p)
			}
			assert.NotContains(t, report.Text(r), "\x1b")
			for _, svg := range []string{report.Times(report.Column{Title: name, Summary: r.Recommended}), report.TradeOff(r), report.Attempts(r)} {
				assert.NoError(t, xml.Unmarshal([]byte("<a>"+svg+"</a>"), new(struct{})))
			}
		}
	}
}
