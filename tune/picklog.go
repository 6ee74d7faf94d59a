package tune

// pickLog remembers the picks of every candidate, each as its differences from the one before. There are several
// candidates for each knob, so a copy of each would grow with the square of the knobs.
type pickLog struct {
	latest  []pick
	changes []pickChange
}

type pickChange struct {
	knob int
	to   pick
}

// A logPosition stands for one set of picks in a pickLog.
type logPosition int

func (l *pickLog) add(picks []pick) logPosition {
	if l.latest == nil {
		l.latest = make([]pick, len(picks))
	}
	for i, p := range picks {
		if p != l.latest[i] {
			l.latest[i], l.changes = p, append(l.changes, pickChange{i, p})
		}
	}
	return logPosition(len(l.changes))
}

func (l *pickLog) at(position logPosition) []pick {
	picks := make([]pick, len(l.latest))
	for _, c := range l.changes[:position] {
		picks[c.knob] = c.to
	}
	return picks
}
