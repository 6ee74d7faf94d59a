package relax

// Max returns hmax, a lower bound that prices a set of tests as its dearest
// member, or task.Infinite if the goal cannot be reached.
func (g *Graph) Max(state, goal []int32, costs []int64) int64 {
	g.reset(costs)
	g.exploreMax(state)
	_, price := g.supporter(goal)
	return price
}

func (g *Graph) exploreMax(state []int32) {
	g.start(state)
	for !g.heap.Empty() {
		price, test := g.heap.Pop()
		if price > g.price[test] {
			continue
		}
		for _, i := range g.consumers.At(test) {
			a := &g.actions[i]
			a.missing--
			if a.missing == 0 {
				a.supporter, a.price = test, price
				g.offer(i, price+a.cost)
			}
		}
	}
	g.meter.Spend(6 * g.size)
}

// repriceMax brings the prices up to date after the given actions got cheaper.
func (g *Graph) repriceMax(cheaper []int32) {
	g.heap.Reset()
	for _, i := range cheaper {
		g.offer(i, g.actions[i].price+g.actions[i].cost)
	}
	steps := len(cheaper)
	for !g.heap.Empty() {
		price, test := g.heap.Pop()
		if price > g.price[test] {
			continue
		}
		consumers := g.consumers.At(test)
		steps += 4 + len(consumers)
		for _, i := range consumers {
			a := &g.actions[i]
			if a.supporter != test || a.price <= price {
				continue
			}
			old := a.price
			a.price = price
			needs := g.needs.At(i)
			for _, need := range needs {
				if g.price[need] > a.price {
					a.supporter, a.price = need, g.price[need]
				}
			}
			steps += len(needs)
			if a.price < old {
				g.offer(i, a.price+a.cost)
			}
		}
	}
	g.meter.Spend(4 * steps)
}

// supporter returns the test with the highest price, or none if all are free.
func (g *Graph) supporter(tests []int32) (test int32, price int64) {
	test = none
	for _, t := range tests {
		if g.price[t] > price {
			test, price = t, g.price[t]
		}
	}
	return test, price
}
