package telemetry_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/attribute"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
)

func TestInstancesShareTheirTemplatesSeriesAndSpanNames(t *testing.T) {
	l := newLab(t)
	list := goap.ActionSpec{Name: "list", Effects: goap.Effects{"hosts": goap.Produced()}}
	list.Execute = func(context.Context, goap.State) (goap.State, error) {
		return goap.State{"hosts": []string{"a", "b"}}, nil
	}
	ping := failing("ping", "host.up")
	ping.ForEach = []goap.Variable{{Name: "host", List: "hosts"}}
	_, err := l.graph(graph.Config{}, list, ping).Invoke(t.Context(), want("hosts.*.up"), nil)
	require.NoError(t, err)

	assert.Equal(t, 2.0, l.series()["attempts ping succeeded"])
	assert.Contains(t, l.tree(), "  step ping\n    attempt ping\n  step ping\n    attempt ping")
	ended := l.spans.Ended()
	step, run := ended[len(ended)-2], ended[len(ended)-1]
	assert.Subset(t, step.Attributes(), []attribute.KeyValue{attribute.String("goapher.action", "ping/b"), attribute.String("goapher.template", "ping")})
	assert.Equal(t, "branched", run.Events()[0].Name)
}
