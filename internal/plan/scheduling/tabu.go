package scheduling

import (
	"math/rand/v2"
	"slices"

	"github.com/goapher/goapher/internal/plan/search/work"
)

const none = -1

// shop is the problem as a job shop: the precedences, and a sequence on each machine. It knows no other limit.
// Its search is the tabu search of Nowicki and Smutnicki, with Taillard's estimates of the moves.
type shop struct {
	*Problem
	random *rand.Rand
	meter  *work.Meter
	next   [][]int
	spans  []int64
	cost   int // of one evaluation

	// ahead and behind hold each job's neighbours on its machine.
	ahead, behind []int
	// heads holds the jobs' starts, and tails the longest path from each start to the end.
	heads, tails []int64
	makespan     int64

	waiting, sorted, path, moves []int // buffers
}

// newShop sequences the machines in an order. It returns nil if no two jobs share one.
func (p *Problem) newShop(order []int, random *rand.Rand, meter *work.Meter) *shop {
	n := len(p.Jobs)
	s := &shop{
		Problem: p, random: random, meter: meter, next: p.successors(), spans: make([]int64, n), cost: 8 * p.size(),
		ahead: slices.Repeat([]int{none}, n), behind: slices.Repeat([]int{none}, n),
		heads: make([]int64, n), tails: make([]int64, n), waiting: make([]int, n),
	}
	last, shared := slices.Repeat([]int{none}, len(p.Groups)), false
	for _, i := range order {
		s.spans[i] = p.Jobs[i].span()
		if g := p.Jobs[i].Group; p.onMachine(i) {
			if last[g] != none {
				s.ahead[i], s.behind[last[g]], shared = last[g], i, true
			}
			last[g] = i
		}
	}
	if !shared {
		return nil
	}
	return s
}

// search returns the starts and the makespan of the best sequences that it finds.
func (s *shop) search(enough, limit int64) (starts []int64, makespan int64) {
	n := len(s.Jobs)
	restartAfter, patience := 25*n, min(n*n*n/4, 100_000)
	s.evaluate()
	starts, makespan = slices.Clone(s.heads), s.makespan
	ahead, behind := slices.Clone(s.ahead), slices.Clone(s.behind)
	tabu := map[[2]int]int{} // until when the first job must not be put behind the second again
	for turn, idle := 0, 1; idle < patience && makespan > enough && s.meter.Before(limit); turn, idle = turn+1, idle+1 {
		if idle%restartAfter == 0 {
			copy(s.ahead, ahead)
			copy(s.behind, behind)
			clear(tabu)
			s.shake(2 + s.random.IntN(1+n/4))
		}
		s.findMoves(false)
		if len(s.moves) == 0 {
			s.findMoves(true)
		}
		if len(s.moves) == 0 {
			break
		}
		chosen, least := s.moves[s.random.IntN(len(s.moves))], Horizon
		for _, u := range s.moves {
			if guess := s.estimate(u); guess < least && (guess < makespan || tabu[[2]int{u, s.behind[u]}] <= turn) {
				chosen, least = u, guess
			}
		}
		tabu[[2]int{s.behind[chosen], chosen}] = turn + 6 + s.random.IntN(8)
		s.swap(chosen)
		s.evaluate()
		if s.makespan < makespan {
			makespan, idle = s.makespan, 0
			copy(starts, s.heads)
			copy(ahead, s.ahead)
			copy(behind, s.behind)
		}
	}
	return starts, makespan
}

// shake makes random swaps on the critical path.
func (s *shop) shake(swaps int) {
	s.evaluate()
	for range swaps {
		s.findMoves(true)
		if len(s.moves) == 0 || s.meter.Halted() {
			return
		}
		s.swap(s.moves[s.random.IntN(len(s.moves))])
		s.evaluate()
	}
}

func (s *shop) evaluate() {
	s.meter.Spend(s.cost)
	s.sorted, s.makespan = s.sorted[:0], 0
	for i := range s.Jobs {
		s.waiting[i] = len(s.Jobs[i].After)
		if s.ahead[i] != none {
			s.waiting[i]++
		}
		if s.waiting[i] == 0 {
			s.sorted = append(s.sorted, i)
		}
	}
	for done := 0; done != len(s.sorted); done++ { // the list grows meanwhile
		i := s.sorted[done]
		s.heads[i] = max(s.released(i), s.end(s.ahead[i]))
		s.makespan = max(s.makespan, s.end(i))
		for _, j := range s.next[i] {
			s.release(j)
		}
		if j := s.behind[i]; j != none {
			s.release(j)
		}
	}
	for _, i := range slices.Backward(s.sorted) {
		s.tails[i] = s.spans[i] + max(s.followed(i), s.tail(s.behind[i]))
	}
}

func (s *shop) release(job int) {
	s.waiting[job]--
	if s.waiting[job] == 0 {
		s.sorted = append(s.sorted, job)
	}
}

func (s *shop) end(job int) int64 {
	if job == none {
		return 0
	}
	return s.heads[job] + s.spans[job]
}

func (s *shop) tail(job int) int64 {
	if job == none {
		return 0
	}
	return s.tails[job]
}

// released returns a job's head by its precedences alone, and followed the longest tail of those that must follow it.
func (s *shop) released(job int) (at int64) {
	for _, j := range s.Jobs[job].After {
		at = max(at, s.end(j))
	}
	return at
}

func (s *shop) followed(job int) (tail int64) {
	for _, j := range s.next[job] {
		tail = max(tail, s.tails[j])
	}
	return tail
}

// findMoves lists the jobs of a random critical path that may be swapped with the next on their machine, which makes no
// cycle. Unless all are wanted, it takes only the ends of each block on one machine: no other swap shortens the path.
func (s *shop) findMoves(all bool) {
	s.findPath()
	s.moves = s.moves[:0]
	for k := 0; k+1 < len(s.path); k++ {
		u, v := s.path[k], s.path[k+1]
		opens, closes := k > 0 && s.ahead[u] != s.path[k-1], k+2 < len(s.path) && s.behind[v] != s.path[k+2]
		if s.behind[u] == v && (all || opens || closes) && !slices.Contains(s.Jobs[v].After, u) {
			s.moves = append(s.moves, u)
		}
	}
}

func (s *shop) findPath() {
	s.path = s.path[:0]
	chosen, ties, rest := none, 0, s.makespan
	consider := func(job int) {
		if job != none && s.tails[job] == rest {
			if ties++; ties == 1 || s.random.IntN(ties) == 0 {
				chosen = job
			}
		}
	}
	for i := range s.Jobs {
		consider(i)
	}
	for chosen != none {
		job := chosen
		s.path, chosen, ties, rest = append(s.path, job), none, 0, rest-s.spans[job]
		consider(s.behind[job])
		for _, j := range s.next[job] {
			consider(j)
		}
	}
}

// estimate returns the longest path through u and the job behind it, were they swapped.
func (s *shop) estimate(u int) int64 {
	v := s.behind[u]
	headV := max(s.released(v), s.end(s.ahead[u]))
	headU := max(s.released(u), headV+s.spans[v])
	tailU := s.spans[u] + max(s.followed(u), s.tail(s.behind[v]))
	tailV := s.spans[v] + max(s.followed(v), tailU)
	return max(headV+tailV, headU+tailU)
}

func (s *shop) swap(u int) {
	v := s.behind[u]
	before, after := s.ahead[u], s.behind[v]
	s.ahead[v], s.behind[v], s.ahead[u], s.behind[u] = before, u, v, after
	if before != none {
		s.behind[before] = v
	}
	if after != none {
		s.ahead[after] = u
	}
}
