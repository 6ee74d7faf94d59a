package h2

// The queries accept a nil Pairs, which rules nothing out. They take the index
// after the last action's to mean the goal.

// Possible reports whether the needs of an action may hold together.
func (p *Pairs) Possible(action int32) bool { return p == nil || p.possible[action] }

// Values returns, as bits, the values that v may have where the needs of an
// action hold. The variable must have at most 64 values.
func (p *Pairs) Values(action, v int32) uint64 {
	if p == nil || !p.tracks(v) {
		return 1<<64 - 1
	}
	row, from := p.row(p.before, action), p.first[v]
	values := row[from>>6] >> (from & 63)
	if next := int(from>>6) + 1; next < len(row) {
		values |= row[next] << (64 - from&63)
	}
	return values
}
