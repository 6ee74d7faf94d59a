package optimize

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/internal/plan/scheduling"
)

// The tests of package goap hold the whole search against trying every order.

func TestALabelDominatesOnlyWhatItIsNoLaterAndNoDearerThan(t *testing.T) {
	at := func(now, total int64, running ...scheduling.Running) *label {
		return &label{totals: []int64{total}, line: scheduling.Timeline{Now: now, Running: running}}
	}
	until := func(action int, end int64) scheduling.Running { return scheduling.Running{ID: action, End: end} }
	other := at(5, 3, until(1, 9))

	assert.True(t, at(5, 3, until(1, 9)).dominates(other))
	assert.True(t, at(4, 2, until(2, 5), until(1, 8)).dominates(other))
	assert.False(t, at(5, 4).dominates(other), "it is dearer")
	assert.False(t, at(6, 3).dominates(other), "it is later")
	assert.False(t, at(5, 3, until(1, 10)).dominates(other), "its step ends later")
	assert.False(t, at(5, 3, until(2, 6)).dominates(other), "another step is running")
}
