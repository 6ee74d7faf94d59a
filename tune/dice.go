package tune

import (
	"hash/fnv"
	"math"
)

// dice is a stream of random numbers: SplitMix64.
//
// Each run has its own, and within it each action and each service. So a run is the same on whichever core it is made,
// and meets the same luck under whatever settings, which lets a few thousand runs tell two close settings apart.
type dice uint64

func (d *dice) next() uint64 {
	*d += 0x9e3779b97f4a7c15
	x := uint64(*d)
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// fork returns the stream for one purpose.
func (d dice) fork(purpose uint64) dice {
	d = dice(d.next() ^ purpose)
	return dice(d.next())
}

// uniform is above 0 and below 1.
func (d *dice) uniform() float64 { return (float64(d.next()>>12) + 0.5) / (1 << 52) }

func (d *dice) exponential(mean float64) float64 { return -mean * math.Log(d.uniform()) }

// purpose names a stream by a text, so that adding an action does not change the luck of the others.
func purpose(name string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(name))
	return h.Sum64()
}
