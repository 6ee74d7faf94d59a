package tune

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/optimize"

	"github.com/goapher/goapher/tune/fault"
)

// outageModel is a hidden Markov model of a time line. The service is up or down. While it is down every attempt fails, and
// while it is up each fails by its action's own chance.
type outageModel struct {
	// gaps holds the seconds from each attempt's predecessor, and owners the index of its action.
	gaps   []float64
	owners []int
	failed []bool

	meanUp, meanDown float64
	chances          []float64
}

func newOutageModel(line []observation) *outageModel {
	c, owners := &outageModel{}, map[string]int{}
	for i, o := range line {
		if _, known := owners[o.action]; !known {
			owners[o.action] = len(owners)
		}
		c.gaps = append(c.gaps, o.began.Sub(line[max(i-1, 0)].began).Seconds())
		c.owners, c.failed = append(c.owners, owners[o.action]), append(c.failed, o.kind != "")
	}
	c.chances = make([]float64, len(owners))
	return c
}

// fitOutages returns the outages that best explain a time line, and notes in it which attempts met them.
// It returns none unless they explain it better than the two figures that they add are worth, by Schwarz's criterion.
func fitOutages(line []observation) fault.Outages {
	c := newOutageModel(line)
	span := line[len(line)-1].began.Sub(line[0].began).Seconds()
	if span <= 0 || !slices.Contains(c.failed, true) || !slices.Contains(c.failed, false) {
		return fault.Outages{}
	}
	c.meanUp = 1
	c.learn(make([]float64, len(line)))
	byChance := c.likelihood(nil)

	down := c.fit(span)
	if c.likelihood(nil)-byChance < max(math.Log(float64(len(line))), leastEvidence) {
		return fault.Outages{}
	}
	kinds := map[fault.Kind]float64{}
	for i := range line {
		line[i].down = down[i]
		kinds[line[i].kind] += down[i]
	}
	outages := fault.Outages{MeanUp: rounded(c.meanUp), MeanDown: rounded(c.meanDown)}
	for _, kind := range fault.Kinds() {
		if outages.As == "" || kinds[kind] > kinds[outages.As] {
			outages.As = kind
		}
	}
	return outages
}

const (
	// leastEvidence is the least gain in log-likelihood that counts, however few the attempts.
	leastEvidence = 5
	// shortestPeriod and longestPeriod bound the fitted means, in seconds.
	shortestPeriod, longestPeriod = 1e-3, 1e8
)

// fit maximises the likelihood, by turns over the two means and over the chances. It returns what smooth does.
func (c *outageModel) fit(span float64) (down []float64) {
	longest := min(max(10*span, 1), longestPeriod)
	badness := func(logs []float64) float64 {
		c.meanUp, c.meanDown = min(max(math.Exp(logs[0]), shortestPeriod), longest), min(max(math.Exp(logs[1]), shortestPeriod), longest)
		return -c.likelihood(nil)
	}
	for i := range c.chances {
		c.chances[i] /= 2
	}
	// The likelihood is flat far from its peak, so a scan finds where to start.
	best, least := []float64{0, 0}, math.Inf(1)
	for meanDown := shortestPeriod; meanDown < longest; meanDown *= 4 {
		for _, ratio := range []float64{1, 10, 100} {
			logs := []float64{math.Log(ratio * meanDown), math.Log(meanDown)}
			if b := badness(logs); b < least {
				best, least = logs, b
			}
		}
	}
	for range 6 {
		// Its only errors are about how it stopped, and leave the best point that it saw.
		result, _ := optimize.Minimize(optimize.Problem{Func: badness}, best, &optimize.Settings{FuncEvaluations: 40}, &optimize.NelderMead{SimplexSize: 0.5})
		if result != nil {
			best = result.X
		}
		badness(best)
		for range 5 {
			down = c.smooth()
			c.learn(down)
		}
	}
	return down
}

func (c *outageModel) downtime() float64 { return c.meanDown / (c.meanUp + c.meanDown) }

// after returns the chance of being down some seconds after it was down with a given chance.
func (c *outageModel) after(down, seconds float64) float64 {
	if c.meanDown == 0 {
		return 0
	}
	return c.downtime() + (down-c.downtime())*math.Exp(-seconds*(1/c.meanUp+1/c.meanDown))
}

// observe takes in attempt i. It returns the new chance of being down, and the chance of what was seen.
func (c *outageModel) observe(down float64, i int) (now, seen float64) {
	chance := c.chances[c.owners[i]]
	if !c.failed[i] {
		return 0, max((1-down)*(1-chance), 1e-12)
	}
	seen = max(down+(1-down)*chance, 1e-12)
	return down / seen, seen
}

// likelihood returns the logarithm of the chance of the time line. If filtered is not nil, it is given the chance
// that each attempt met an outage, judged by it and by those before it.
func (c *outageModel) likelihood(filtered []float64) (sum float64) {
	down := c.downtime()
	for i, gap := range c.gaps {
		var seen float64
		down, seen = c.observe(c.after(down, gap), i)
		sum += math.Log(seen)
		if filtered != nil {
			filtered[i] = down
		}
	}
	return sum
}

// smooth returns the chance that each attempt met an outage, judged by all of them. The chain looks the same with time
// reversed, so the later attempts are read by the same filter, run backward.
func (c *outageModel) smooth() []float64 {
	down := make([]float64, len(c.gaps))
	c.likelihood(down)
	later := c.downtime()
	for i := range slices.Backward(down) {
		is, isNot := down[i]*later/c.downtime(), (1-down[i])*(1-later)/(1-c.downtime())
		down[i] = is / max(is+isNot, math.SmallestNonzeroFloat64)
		later, _ = c.observe(later, i)
		later = c.after(later, c.gaps[i])
	}
	return down
}

// learn sets each action's chance to the share of its attempts outside outages that failed.
func (c *outageModel) learn(down []float64) {
	up := make([]float64, len(c.chances))
	clear(c.chances)
	for i, owner := range c.owners {
		up[owner] += 1 - down[i]
		if c.failed[i] {
			c.chances[owner] += 1 - down[i]
		}
	}
	for i := range c.chances {
		c.chances[i] /= max(up[i], math.SmallestNonzeroFloat64)
	}
}
