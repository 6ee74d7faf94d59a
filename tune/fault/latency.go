package fault

import (
	"math"
	"time"
)

// z99 is the 99th percentile of the standard normal distribution.
const z99 = 2.3263478740408408

// LatencyAt returns the time within which a share q of the attempts end, for q from 0 to 1.
func (p Profile) LatencyAt(q float64) time.Duration {
	if p.LatencyP99 <= p.Latency {
		return p.Latency
	}
	z := math.Sqrt2 * math.Erfinv(2*q-1)
	return time.Duration(min(float64(p.Latency)*math.Exp(p.spread()*z), float64(maxLatency)))
}

// spread is the standard deviation of the latency's logarithm.
func (p Profile) spread() float64 { return math.Log(float64(p.LatencyP99)/float64(p.Latency)) / z99 }

// within returns the share of the attempts that end within a timeout.
func (p Profile) within(timeout time.Duration) float64 {
	switch {
	case timeout > 0 && p.LatencyP99 > p.Latency:
		return math.Erfc(-math.Log(float64(timeout)/float64(p.Latency))/p.spread()/math.Sqrt2) / 2
	case timeout > 0 && p.Latency > timeout:
		return 0
	}
	return 1
}
