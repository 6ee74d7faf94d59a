package domain_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/domain"
)

func TestAFilesTestCanBeginWithABreakerOpen(t *testing.T) {
	dom, err := domain.Parse("pay.yaml", []byte(`
goal: {paid: true}
groups: {cards: {breaker: {failures: 2, cooldown: 10s}}}
actions:
  - {name: card, group: cards, cost: 1, effects: {paid: true}, qos: RETRY}
  - {name: wallet, cost: 5, effects: {paid: true}}
tests:
  - {name: goes round, run: {open_breakers: cards, expect: {attempts: wallet}}}
  - {name: waits, without: wallet, run: {open_breakers: cards, expect: {attempts: card, took: 10s}}}
`), domain.Options{})
	require.NoError(t, err)
	for _, test := range dom.Tests {
		dom.Check(t, test)
	}
}
