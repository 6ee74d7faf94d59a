package perform

import (
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/qos"
)

// Scheduling returns opts with the limits under which a run's steps overlap.
func Scheduling(opts goap.PlanOptions, actions []goap.ActionSpec, parallel int, groups map[string]qos.GroupQos) goap.PlanOptions {
	opts.Parallel, opts.Concurrency = parallel, nil
	all, _ := AllGroups(actions, groups) // the caller has checked them
	for name, q := range all {
		if q.Concurrency == 0 {
			continue
		}
		if opts.Concurrency == nil {
			opts.Concurrency = map[string]int{}
		}
		opts.Concurrency[name] = q.Concurrency
	}
	return opts
}
