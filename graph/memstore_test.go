package graph_test

import (
	"testing"

	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/storetest"
)

func TestTheMemoryStoreKeepsTheContract(t *testing.T) {
	storetest.Run(t, func(*testing.T) graph.Store { return graph.NewMemoryStore() })
}
