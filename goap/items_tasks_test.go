package goap_test

import (
	"fmt"
	"maps"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/qos"
)

// nth names something of an item, such that names sort as the items do.
func nth(name string, item int) string { return fmt.Sprintf("%s_%05d", name, item) }

// fleet is a rolling upgrade in which ten hosts may be down at once. A host costs 5.
type fleet struct {
	task
	hosts int
}

func newFleet(hosts int) *fleet {
	f := &fleet{task{state: goap.State{"hosts": "listed"}, goal: needs{}}, hosts}
	f.add("inventory", 1, nil, gives{"hosts": goap.Produced()})
	for h := range hosts {
		drained, upgraded, checked, done := nth("drained", h), nth("upgraded", h), nth("checked", h), nth("done", h)
		f.step("drain", h, 1, needs{drained: false, "down": goap.Lte(9)}, gives{drained: true, "down": goap.Add(1)})
		f.step("upgrade", h, 2, needs{drained: true}, gives{upgraded: true})
		f.step("check", h, 1, needs{upgraded: true}, gives{checked: true})
		f.step("enable", h, 1, needs{drained: true, checked: true, "down": goap.Gte(1)}, gives{drained: false, done: true, "down": goap.Add(-1)})
		f.goal[done] = true
	}
	return f.each("upgrade", func(_ int, a *goap.ActionSpec) { a.Qos = qos.FireOnce })
}

func (f *fleet) step(name string, host int, cost float64, pre needs, effects gives) {
	pre["hosts"] = goap.Present()
	f.add(nth(name, host), cost, pre, effects)
}

// each changes the named step of every host.
func (f *fleet) each(name string, change func(host int, a *goap.ActionSpec)) *fleet {
	host := 0
	for i := range f.actions {
		if f.actions[i].Name == nth(name, host) {
			change(host, &f.actions[i])
			host++
		}
	}
	return f
}

func (f *fleet) unsafeDrain() *fleet {
	return f.each("drain", func(_ int, a *goap.ActionSpec) { a.Qos = qos.FireOnce })
}

func (f *fleet) freeChecks() *fleet {
	return f.each("check", func(_ int, a *goap.ActionSpec) { a.Cost = 0 })
}

// midway has the first half done, and the last ten down: four have 4 left to pay,
// three 2 and three 1. The upgrade of the last has failed.
func (f *fleet) midway() *fleet {
	for h := range f.hosts / 2 {
		maps.Copy(f.state, goap.State{nth("upgraded", h): true, nth("checked", h): true, nth("done", h): true})
	}
	for i := range 10 {
		h := f.hosts - 1 - i
		maps.Copy(f.state, goap.State{nth("drained", h): true, nth("upgraded", h): i%3 > 0, nth("checked", h): i%3 > 1})
	}
	f.state["down"], f.opts.Exclude = 10, []string{nth("upgrade", f.hosts-1)}
	return f
}

func (f *fleet) lifted() *fleet {
	f.opts.Exclude = nil
	return f
}

// reinstall adds a way round each upgrade, which costs 3 more and may need an image.
func (f *fleet) reinstall(image bool) *fleet {
	f.add("bake_image", 7, nil, gives{"image": true})
	for h := range f.hosts {
		f.step("reinstall", h, 5, needs{nth("drained", h): true, "image": image}, gives{nth("upgraded", h): true})
	}
	return f
}

// built has every upgrade need a build, which costs 5 by the cheaper of two ways.
func (f *fleet) built() *fleet {
	f.add("fetch", 1, nil, gives{"fetched": true})
	f.add("vendor", 1, needs{"fetched": true}, gives{"vendored": true})
	f.add("make_here", 3, needs{"vendored": true}, gives{"built": true})
	f.add("make_remotely", 6, needs{"fetched": true}, gives{"built": true})
	return f.each("upgrade", func(_ int, a *goap.ActionSpec) { a.Preconditions["built"] = true })
}

// canary has the last host go first.
func (f *fleet) canary() *fleet {
	f.add("approve", 1, needs{nth("done", f.hosts-1): true}, gives{"approved": true})
	return f.each("upgrade", func(h int, a *goap.ActionSpec) {
		if h < f.hosts-1 {
			a.Preconditions["approved"] = true
		}
	})
}

func (f *fleet) notified() *fleet {
	f.add("announce", 1, f.goal, gives{"notified": true})
	f.goal = needs{"notified": true}
	return f
}

// phased has every host download before a switch, which every upgrade needs.
func (f *fleet) phased() *fleet {
	all := needs{}
	for h := range f.hosts {
		f.step("download", h, 1, needs{}, gives{nth("downloaded", h): true})
		all[nth("downloaded", h)] = true
	}
	f.add("switch", 1, all, gives{"switched": true})
	return f.each("upgrade", func(h int, a *goap.ActionSpec) {
		a.Preconditions["switched"], a.Preconditions[nth("downloaded", h)] = true, true
	})
}

// muted has every upgrade need the alerts off, and the goal need them on again.
func (f *fleet) muted() *fleet {
	f.add("alerts_off", 1, nil, gives{"muted": true})
	f.add("alerts_on", 1, nil, gives{"muted": false})
	f.goal["muted"] = false
	return f.each("upgrade", func(_ int, a *goap.ActionSpec) { a.Preconditions["muted"] = true })
}

// budgeted has an upgrade take 3 minutes, and a reinstall 1.
func (f *fleet) budgeted(minutes int) *fleet {
	f.opts.Budget = goap.Resources{"minutes": float64(minutes)}
	f.each("upgrade", func(_ int, a *goap.ActionSpec) { a.Uses = goap.Resources{"minutes": 3} })
	return f.each("reinstall", func(_ int, a *goap.ActionSpec) { a.Uses = goap.Resources{"minutes": 1} })
}

// leftDown asks only for the upgrades, so that a host is enabled only to free its slot.
func (f *fleet) leftDown() *fleet {
	f.goal = needs{}
	for h := range f.hosts {
		f.goal[nth("checked", h)] = true
	}
	return f
}

// orderLines picks each line, of 1 to 20 kg, at one of three depots with the fees 1,
// 2 and 3. Each depot has so many kilograms free for each line.
func orderLines(lines int, free [3]float64) task {
	r, t := seeded(), task{state: goap.State{}, goal: needs{}}
	for line := range lines {
		kg, picked := float64(1+r.IntN(20)), nth("picked", line)
		for d := range free {
			stock := id("free_kg", d)
			t.add(id(nth("pick", line), d), float64(1+d), needs{picked: false, stock: goap.Gte(kg)}, gives{picked: true, stock: goap.Add(-kg)})
			t.state[stock] = int(free[d] * float64(lines))
		}
		t.goal[picked] = true
	}
	return t
}

// tickets are each sorted into one of three kinds, and closed by that kind's route.
// The cheapest costs 3. With slots, only five may be open at once.
func tickets(n int, slots bool) task {
	t := task{state: goap.State{}, goal: needs{}}
	for i := range n {
		kind, handled, closed := nth("kind", i), nth("handled", i), nth("closed", i)
		for k, name := range []string{"bug", "question", "spam"} {
			t.add(nth("sort", i)+name, 1, needs{kind: nil}, gives{kind: name})
			t.add(nth("handle_"+name, i), float64(1+(i+k)%3), needs{kind: name}, gives{handled: name})
			t.add(nth("close_"+name, i), 1, needs{handled: name, closed: false}, gives{closed: true})
			if added := t.actions[len(t.actions)-3:]; slots {
				added[0].Preconditions["open"], added[0].Effects["open"] = goap.Lte(4), goap.Add(1)
				added[2].Preconditions["open"], added[2].Effects["open"] = goap.Gte(1), goap.Add(-1)
			}
		}
		t.goal[closed] = true
	}
	return t
}

// itemShape is a task of many items, with its least cost if the planner must prove
// that. The number of items is even, and at least 20.
type itemShape struct {
	name string
	task
	least int
}

func itemShapes(n int) []itemShape {
	midway := 5*(n/2-10) + 4*4 + 3*2 + 3*1
	return []itemShape{
		{"rolling", newFleet(n).task, 5 * n},
		{"unsafe-drain", newFleet(n).unsafeDrain().task, 5 * n},
		{"free-checks", newFleet(n).freeChecks().task, 4 * n},
		{"midway", newFleet(n).reinstall(false).midway().task, midway + 3},
		{"midway-lifted", newFleet(n).unsafeDrain().midway().lifted().task, midway},
		{"built", newFleet(n).built().task, 5*n + 5},
		{"canary", newFleet(n).built().canary().task, 5*n + 6},
		{"notified", newFleet(n).notified().task, 5*n + 1},
		{"phased", newFleet(n).phased().task, 6*n + 1},
		{"muted", newFleet(n).muted().task, 5*n + 2},
		{"everything", newFleet(n).built().canary().phased().notified().muted().task, 6*n + 10},
		{"fallback-unused", newFleet(n).reinstall(true).task, 5 * n},
		{"fallback-used", newFleet(n).reinstall(true).midway().task, midway + 10},
		{"build-or-reinstall", newFleet(n).built().reinstall(false).task, 5*n + 5},
		{"loose-budget", newFleet(n).reinstall(false).budgeted(3 * n).task, 5 * n},
		{"tight-budget", newFleet(n).reinstall(false).budgeted(2 * n).task, 5*n + 3*n/2},
		{"tight-budget-and-image", newFleet(n).reinstall(true).budgeted(2 * n).task, 5*n + 3*n/2 + 7},
		{"odd-budget", newFleet(n).reinstall(false).budgeted(2*n + 1).task, 0},
		{"left-down", newFleet(n).leftDown().task, 0},
		{"loose-stocks", orderLines(n, [3]float64{20, 20, 20}), n},
		{"tight-stocks", orderLines(n, [3]float64{3, 4, 20}), 0},
		{"tightest-stocks", orderLines(n, [3]float64{3, 4, 4}), 0},
		{"variants", tickets(n, false), 3 * n},
		{"variants-with-slots", tickets(n, true), 3 * n},
	}
}
