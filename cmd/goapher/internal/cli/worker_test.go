package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

func TestAWorkerNamesTheQueuesOfAChildThatItDoesNotServe(t *testing.T) {
	pay := graph.WithSubgoal(goap.ActionSpec{Name: "pay"}, graph.Subgoal{
		Actions: []goap.ActionSpec{{Name: "charge", TaskQueue: "bank"}, {Name: "score", TaskQueue: "gpu"}, {Name: "note"}},
	})
	var w working
	w.TaskQueue, w.Serve, w.cluster.address = "order", []string{"order", "gpu"}, "localhost:7233"
	var out strings.Builder
	w.announce(&out, &domain.Domain{Actions: []goap.ActionSpec{pay}})
	assert.Equal(t, "serving order, gpu at localhost:7233\npay/charge is left to a worker with --serve bank\n", out.String())
}
