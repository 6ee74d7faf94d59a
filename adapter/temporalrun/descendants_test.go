package temporalrun_test

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/goapher/goapher/graph"
)

func TestTheJournalsOfAFamilyAreReadWhileItWorksAndAfterAChildsHistoryIsGone(t *testing.T) {
	charge, began, release := held(step("charge"))
	s := newSite(t).with(sub("order", sub("pay", charge)))
	ctx, id := t.Context(), s.start(want("order"))
	<-began
	child := s.childOf(id)
	grandchild := s.childOf(child)
	journals, err := s.Journals(ctx, id)
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{id, child, grandchild}, slices.Collect(maps.Keys(journals)))

	release()
	s.settled(s.Wait(ctx, id))
	for member := range journals {
		journals[member], err = s.Journal(ctx, member)
		require.NoError(t, err)
	}
	// The server takes half a minute to delete a history. This connection finds only the first that it asks for.
	var reads atomic.Int32
	after, err := s.troubled("GetWorkflowExecutionHistory", func(context.Context) error {
		if reads.Add(1) > 1 {
			return status.Error(codes.NotFound, "deleted")
		}
		return nil
	}).Journals(ctx, id)
	require.NoError(t, err)
	assert.Equal(t, journals, after)

	_, err = s.Journals(ctx, "nobody")
	assert.ErrorIs(t, err, graph.ErrNotFound)
}
