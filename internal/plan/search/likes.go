package search

import (
	"cmp"

	"github.com/goapher/goapher/internal/plan/search/symmetry"
	"github.com/goapher/goapher/internal/plan/search/task"
)

// likes lets a search keep one node for all the states that symmetries make alike. The nodes hold real states and real
// paths, so a plan needs no translating. Only this table holds the states that stand for them, each with its cheapest node.
type likes struct {
	classes *store
	state   []int32
	packed  []uint64
}

func newLikes(c *searchContext) *likes {
	return &likes{newStore(c.space.words, 0, c.meter), make([]int32, len(c.task.Vars)), make([]uint64, c.space.words)}
}

// classOf returns the entry for the state at hand, which it changes.
func (l *likes) classOf(c *searchContext, group *symmetry.Group) (entry node, added bool) {
	group.Normalize(l.state)
	c.space.pack(l.state, l.packed)
	c.meter.Spend(2 * len(l.state))
	id, added := l.classes.intern(l.packed)
	return l.classes.at(id), added
}

// admitUnlike is admit, where a state counts as reached if one like it has been.
func (a *astar) admitUnlike(g int64, by *task.Action) (id int32, ok bool) {
	copy(a.likes.state, a.state)
	by.Apply(a.likes.state)
	class, added := a.likes.classOf(a.searchContext, a.symmetries)
	if !added {
		if g >= class.cost() {
			return 0, false
		}
		a.nodes.at(class.parent()).setCost(deadEnd)
	}
	id = a.nodes.add(a.next)
	class.setPath(g, id, 0)
	return id, true
}

// findSymmetries looks for them once the searches have had several times the effort that that gets. If many of the
// states so far are alike, it starts the searches again.
func (c *portfolio) findSymmetries() {
	if c.symmetryEffort == 0 || c.proving < 4*c.symmetryEffort && !c.tuning.Eager || c.best.Proven() {
		return
	}
	group, complete := symmetry.Find(c.task, c.meter, c.symmetryEffort, c.meter.Spent+min((c.limit-c.meter.Spent)/4, 16*c.symmetryEffort))
	if c.symmetryEffort *= 4; complete {
		c.symmetryEffort = 0
	}
	if group == nil || !c.tuning.Eager && !c.repeatsItself(group) {
		return
	}
	c.symmetries = group
	c.tuning.Note(Symmetry)
	for _, a := range []**astar{&c.cheap, &c.lmcut} {
		if old := *a; old != nil {
			c.meter.Bytes -= old.bytes
			*a = newAstar(c.searchContext, old.lmCut.afresh())
		}
	}
}

// repeatsItself reports whether symmetries would have spared a search a good part of its first states.
func (c *portfolio) repeatsItself(group *symmetry.Group) bool {
	const sample = 256
	held, likes := c.meter.Bytes, newLikes(c.searchContext)
	nodes := cmp.Or(c.cheap, c.lmcut).nodes
	states := min(nodes.count, sample)
	for id := range states {
		c.space.unpack(nodes.state(nodes.at(id)), likes.state)
		likes.classOf(c.searchContext, group)
	}
	c.meter.Bytes = held
	return 4*likes.classes.count < 3*states
}
