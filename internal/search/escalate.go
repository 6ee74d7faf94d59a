package search

import "github.com/goapher/goapher/internal/search/task"

func (s *solver) escalate(t *task.Task, best *Result, prices []price, limit int64) {
	e := &expedition{task: t, meter: s.meter, space: newSpace(t), best: best, guide: &guide{}, expanded: &s.expanded}
	quick := newAstar(e, nil)
	slice := int64(100 * t.Size())
	quick.run(min(limit, s.meter.Spent+slice))
	if best.Proven() {
		return
	}
	e.stubborn = newStubborn(t, s.meter)
	careful := newAstar(e, newCutter(t, prices, s.meter))
	greedyAt := s.meter.Spent + (limit-s.meter.Spent)/10
	for ; !best.Proven() && s.meter.Before(limit); slice += slice / 4 {
		careful.run(min(limit, s.meter.Spent+slice))
		quick.run(min(limit, s.meter.Spent+slice/4))
		if s.meter.Spent > greedyAt && !best.Proven() {
			greedyAt = limit
			e.findPlans(limit)
		}
	}
}
