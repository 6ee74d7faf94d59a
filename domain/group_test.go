package domain_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/qos"
)

func withCards(settings string) string {
	return "goal: {done: true}\nactions: [{name: a, group: cards, effects: {done: true}, run: x}]\ngroups:\n  " + settings
}

func TestTheSettingsOfAGroupReachTheConfig(t *testing.T) {
	dom, err := loadFirst(t, "d.yaml", withCards("cards: {rate: {calls: 50, per: 1s}, concurrency: 20, breaker: {failures: 5, cooldown: 10s}, retry_budget: 0.2}"))
	require.NoError(t, err)
	assert.Equal(t, map[string]qos.GroupQos{"cards": {
		Rate: qos.Rate{Calls: 50, Per: time.Second}, Concurrency: 20, Breaker: qos.Breaker{Failures: 5, Cooldown: 10 * time.Second}, RetryBudget: 0.2,
	}}, dom.Config.Groups)
}

func TestAGroupThatMakesNoSenseIsRefusedAtItsLine(t *testing.T) {
	for settings, mention := range map[string]string{
		"card: {concurrency: 1}":                        `did you mean "cards"`,
		"cards: {rate: {calls: 50}}":                    `missing key "per"`,
		"cards: {rate: 50}":                             "a mapping",
		"cards: {breaker: {failures: 5, cooldown: 0s}}": "both must be above 0",
		"cards: {concurrency: 0}":                       "1 or more",
		"cards: {retry_budget: 20}":                     "a share from 0 to 1",
		"cards: {retry_budget: 0}":                      "for no retries",
	} {
		_, err := loadFirst(t, "d.yaml", withCards(settings))
		assert.ErrorContains(t, err, mention)
		assert.ErrorContains(t, err, "d.yaml:4: ")
	}
	_, err := loadFirst(t, "d.yaml", calling("child.yaml")+"\ngroups: {cards: {concurrency: 1}}", "child.yaml", withCards("cards: {concurrency: 2}"))
	assert.ErrorContains(t, err, `d.yaml:4: the sub-goal of a: the group "cards" has other settings`)
}
