package domain

import (
	"errors"
	"fmt"
	"maps"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/run/sim"
	"github.com/goapher/goapher/internal/text/document"
)

// standInKeys is a stand-in that is written as a mapping.
type standInKeys struct {
	count  *int
	fields map[string]any
	value  any
}

// standIns is what actions produce, by key, where they are not called.
func standIns() shape[map[string]any] {
	type s = standInKeys
	table := newTable(
		field("count", "A list of so many items, with the ids 1, 2 and so on.",
			whole(fmt.Sprintf("a number of items from 0 to %d", goap.MaxInstances), 0, goap.MaxInstances), func(s *s, n int) { s.count = &n }),
		field("fields", "The other fields of each of those items.", mapOf(data()), func(s *s, m map[string]any) { s.fields = m }),
		field("outcomes", "The values that may come: a list, or a mapping of values to chances.",
			outcomeEffect(), func(s *s, o goap.Outcome) { s.value = o }),
		field("value", "This value as it is, even a mapping.", data(), func(s *s, v any) { s.value = v }),
	).either("count", "outcomes", "value")
	plain := data()
	plain.schema = literal("").schema
	one := forked(document.Map, convert(table.shape(), standInKeys.standIn), forked(document.List, convert(listOf(data()), asData), plain))
	return defined("stand_ins", mapOf(one))
}

func (s standInKeys) standIn() (any, error) {
	switch {
	case s.count == nil && (s.fields != nil || s.value == nil):
		return nil, errors.New("want {count: N}, {count: N, fields: {...}}, {outcomes: [A, B]} or {value: DATA}")
	case s.count == nil:
		return s.value, nil
	case s.fields["id"] != nil:
		return nil, errors.New(`"count" gives each item its "id": leave it out of "fields"`)
	}
	items := make([]any, *s.count)
	for i := range items {
		item := map[string]any{"id": i + 1}
		maps.Copy(item, s.fields)
		items[i] = item
	}
	return items, nil
}

func (dom *Domain) checkStandIns(d *decoder, root *document.Node) {
	if d.found > 0 || len(dom.StandIns) == 0 {
		return
	}
	if err := sim.NewNames(dom.Actions).AddStandIns(dom.State, dom.StandIns); err != nil {
		d.report(int(lookup(root, "stand_ins").Line), fmt.Errorf("stand_ins: %w", err))
	}
}

// adoptSimulated takes in the faults and the stand-ins of each sub-goal's file, after the name of its step. The file's
// own stand-ins come first.
func (dom *Domain) adoptSimulated() {
	for step, child := range dom.children {
		for name, profile := range child.Faults {
			dom.Faults[step+"/"+name] = profile
		}
		for key, standIn := range child.StandIns {
			if dom.StandIns == nil {
				dom.StandIns = goap.State{}
			}
			if _, own := dom.StandIns[step+"/"+key]; !own {
				dom.StandIns[step+"/"+key] = standIn
			}
		}
	}
}
