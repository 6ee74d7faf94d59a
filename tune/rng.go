package tune

import (
	"hash/fnv"
	"math"
)

// rng is a stream of random numbers: SplitMix64.
//
// Each run has its own, and within it each action and each service. So a run is the same on whichever core it is made,
// and meets the same random numbers under whatever settings, which lets a few thousand runs tell two close settings apart.
type rng uint64

func (r *rng) next() uint64 {
	*r += 0x9e3779b97f4a7c15
	x := uint64(*r)
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// split returns the stream for one use.
func (r rng) split(stream uint64) rng {
	r = rng(r.next() ^ stream)
	return rng(r.next())
}

// uniform is above 0 and below 1.
func (r *rng) uniform() float64 { return (float64(r.next()>>12) + 0.5) / (1 << 52) }

func (r *rng) exponential(mean float64) float64 { return -mean * math.Log(r.uniform()) }

// streamID names a stream by a text, so that adding an action does not change the draws of the others.
func streamID(name string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(name))
	return h.Sum64()
}
