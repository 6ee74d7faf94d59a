package goap_test

import (
	"math/rand/v2"
	"slices"
)

// dice rolls random models.
type dice struct {
	*rand.Rand
	*model
	monotone bool // nothing is ever undone
	crafting bool // more of a number is never worse
}

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func randomModel(r *rand.Rand) *model {
	d := dice{Rand: r, model: &model{}}
	d.monotone, d.sparse = d.oneIn(5), d.oneIn(2)
	palette := [][]keyKind{{flag}, {flag, color}, {flag, color, gauge, tally}, {gauge, gauge, flag}}[d.IntN(4)]
	d.kinds = make([]keyKind, 3+d.IntN(5))
	if d.crafting = !d.monotone && d.oneIn(5); d.crafting {
		palette, d.kinds = []keyKind{gauge, gauge, gauge, flag}, make([]keyKind, 3+d.IntN(2))
	}
	if d.monotone {
		d.kinds = make([]keyKind, 8)
	} else {
		for key := range d.kinds {
			d.kinds[key] = palette[d.IntN(len(palette))]
		}
		if d.oneIn(12) {
			d.kinds = append(d.kinds[:2], tank)
		}
		for key := range d.kinds {
			d.start.values[key] = int16(d.value(key) * d.IntN(2))
		}
	}
	d.rollMoves()
	d.rollGoals()
	return d.model
}

// randomWorkshop has a few moves that make, use up and need a few things.
func randomWorkshop(r *rand.Rand) *model {
	d := dice{Rand: r, model: &model{kinds: []keyKind{gauge, gauge, flag, flag}}, crafting: true}
	all := []int{0, 1, 2, 3}
	for key := range d.kinds {
		d.start.values[key] = int16(d.value(key))
	}
	for range 3 + d.IntN(4) {
		d.moves = append(d.moves, d.move(all, d.IntN(2), float64(1+d.IntN(3))))
	}
	d.goal = d.checks(all, 3)
	return d.model
}

func (d dice) move(keys []int, needs int, cost float64) move {
	mv := move{needs: d.checks(keys, needs), cost: cost, rate: 1, uses: [2]int{d.IntN(4), d.IntN(3)}}
	for _, key := range d.pick(keys, 1+d.IntN(3)) {
		c := d.change(key)
		if mv.changes = append(mv.changes, c); d.crafting && c.value < 0 && !d.oneIn(5) {
			mv.needs = append(slices.DeleteFunc(mv.needs, func(c check) bool { return c.key == key }), check{key, -c.value, "gte"})
		}
	}
	return mv
}

func (d dice) rollMoves() {
	all := d.Perm(len(d.kinds))
	costs := [][]float64{{0}, {1}, {0, 0, 1, 2}, {1, 2, 3, 5, 8}, {0.01, 0.07, 0.1, 0.2, 0.3, 0.85}}[d.IntN(5)]
	halves, rates, unsafe, bans := d.oneIn(4), d.oneIn(6), d.oneIn(4), d.oneIn(4)
	d.moves = make([]move, 4+d.IntN(14))
	for i := range d.moves {
		keys := all
		if halves {
			keys = [][]int{all[:len(all)/2], all[len(all)/2:]}[i%2]
		}
		mv := &d.moves[i]
		*mv = d.move(keys, d.IntN(3), costs[d.IntN(len(costs))])
		mv.unsafe, mv.excluded = unsafe && d.oneIn(3), bans && d.oneIn(5)
		if rates {
			mv.rate = []float64{1, 0.9, 0.5, 0.3}[d.IntN(4)]
		}
	}
}

// rollGoals mostly takes the goal from the end of a walk, so that plans exist
// and are not short.
func (d dice) rollGoals() {
	all := d.Perm(len(d.kinds))
	d.goal = d.checks(all, 1+d.IntN(4))
	if !d.oneIn(4) {
		w := d.start
		for range 40 {
			if next, allowed := d.step(w, d.IntN(len(d.moves))); allowed {
				w = next
			}
		}
		d.goal = nil
		for _, key := range d.pick(all, 2+d.IntN(6)) {
			c := check{key: key, value: int(w.values[key])}
			if d.kinds[key] == tally || d.kinds[key] >= gauge && (d.crafting || d.oneIn(2)) {
				c.op = "gte"
			}
			d.goal = append(d.goal, c)
		}
	}
	if d.oneIn(5) {
		for range 1 + d.IntN(3) {
			d.soft = append(d.soft, bonus{d.checks(all, 1+d.IntN(2)), []float64{0, 0.15, 1, 2.5, 20}[d.IntN(5)]})
		}
	}
	if d.oneIn(3) {
		for range 1 + d.IntN(2) {
			d.budget = append(d.budget, d.IntN(9))
		}
	}
}

func (d dice) pick(keys []int, n int) []int {
	keys = slices.Clone(keys)
	d.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	return keys[:min(n, len(keys))]
}

func (d dice) value(key int) int {
	if d.monotone {
		return 1
	}
	return d.IntN([...]int{flag: 2, color: 4, gauge: gaugeMax + 1, tank: 40, tally: 5}[d.kinds[key]])
}

func (d dice) checks(keys []int, n int) (checks []check) {
	for _, key := range d.pick(keys, n) {
		ops := []string{"", "gte", "gte", "gte", "lt", "not", "one_of"}
		switch kind := d.kinds[key]; {
		case kind == flag:
			ops = ops[:1]
		case kind == color:
			ops = []string{"", "", "not", "one_of"}
		case d.crafting:
			ops = []string{"gte"}
		}
		checks = append(checks, check{key, d.value(key), ops[d.IntN(len(ops))]})
	}
	return checks
}

func (d dice) change(key int) change {
	switch kind := d.kinds[key]; {
	case kind < gauge || !d.crafting && d.oneIn(8):
		return change{key: key, value: d.value(key)}
	case kind == tally:
		return change{key, 1 + d.IntN(2), true}
	case kind == tank:
		return change{key, []int{-7, -1, 1, 2, 11}[d.IntN(5)], true}
	}
	return change{key, []int{-2, -1, 1, 1, 2}[d.IntN(5)], true}
}
