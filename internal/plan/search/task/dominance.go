package task

import "slices"

// maxComparisons bounds the actions that one is compared with, to keep time linear.
const maxComparisons = 16

// dropDominated unmarks each usable action for which another has the same
// effects, needs no more, costs no more and uses no more.
func (t *Task) dropDominated(usable []bool) {
	buckets := len(t.Actions)
	alike := NewIndex(buckets, func(add func(key, item int32)) {
		for a := range t.Actions {
			if usable[a] {
				add(int32(hashEffects(t.Actions[a].Effects)*uint64(buckets)>>32), int32(a))
			}
		}
	})
	var rivals []int32
	for bucket := range int32(buckets) {
		rivals = rivals[:0]
		for _, a := range alike.At(bucket) {
			if slices.ContainsFunc(rivals, func(b int32) bool { return t.Actions[b].dominates(&t.Actions[a]) }) {
				usable[a] = false
				continue
			}
			rivals = slices.DeleteFunc(rivals, func(b int32) bool {
				usable[b] = !t.Actions[a].dominates(&t.Actions[b])
				return !usable[b]
			})
			if len(rivals) < maxComparisons {
				rivals = append(rivals, a)
			}
		}
	}
}

// hashEffects returns a 32-bit hash.
func hashEffects(effects []Effect) uint64 {
	var h uint64
	for _, e := range effects {
		h = (h ^ h>>29 ^ uint64(e.Var+1)<<20 ^ uint64(e.Val)) * 0x9e3779b97f4a7c15
	}
	return h >> 32
}

func (a *Action) dominates(b *Action) bool {
	if a.Cost > b.Cost || len(a.Needs) > len(b.Needs) || !slices.Equal(a.Effects, b.Effects) {
		return false
	}
	for r, amount := range a.Uses {
		if amount > b.Uses[r] {
			return false
		}
	}
	return !slices.ContainsFunc(a.Needs, func(test int32) bool { return !slices.Contains(b.Needs, test) })
}
