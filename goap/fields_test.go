package goap_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
)

func TestALaterVariableLooksAFieldUpByItsID(t *testing.T) {
	pick := each(act("pick", 1, needs{"depot.stock.line": goap.Gte(1), "depot.shelves.line.row": 2}, gives{"line.picked": true}),
		"line in lines", "depot in depots")
	g, err := goap.Ground(actions{pick}, goap.State{
		"lines": []any{"mug", "pot.stock", 7},
		"depots": []any{
			map[string]any{"id": "near", "stock": map[string]any{"mug": 6, "pot.stock": 1, "vase": 9}},
			map[string]any{"id": "far.eu", "stock": map[string]int{"7": 3}, "shelves": map[string]any{"mug": map[string]any{"row": 2}}},
		},
	})
	require.NoError(t, err)
	assert.Equal(t, goap.State{
		"depots.near.stock.lines.mug":         6,
		`depots.near.stock.lines."pot.stock"`: 1,
		"depots.far.eu.stock.lines.7":         3,
		"depots.far.eu.shelves.lines.mug.row": 2,
	}, g.Fields())
}
