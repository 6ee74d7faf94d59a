// Package markov solves a Markov decision process whose states are all listed. Its policy makes the goal as likely as it
// can be, and of those that do, has the least expected cost. A run that can no longer reach the goal stops, at no cost.
package markov

import "github.com/goapher/goapher/internal/plan/search/task"

// Goal is the state in which a run has reached its goal. It has no choices.
const Goal = 0

// A Process has states, each with choices, each with outcomes. They are added in that order, and numbered as they come.
type Process struct {
	// choices holds the first of each state, and outcomes the first of each choice.
	choices, outcomes []int32
	stateOf           []int32 // by choice
	all               []Outcome
}

// Outcome is a state that a choice may lead to. The chances of a choice's add up to 1.
type Outcome struct {
	To     int32
	Chance float64
	// Action is the caller's name for the step.
	Action int32
}

// New returns a process that has only the goal.
func New() *Process { return &Process{choices: []int32{0, 0}, outcomes: []int32{0}} }

// AddState begins the next state.
func (p *Process) AddState() { p.choices = append(p.choices, p.choices[len(p.choices)-1]) }

// AddChoice adds a choice to the last state.
func (p *Process) AddChoice(outcomes ...Outcome) {
	p.all = append(p.all, outcomes...)
	p.outcomes, p.stateOf = append(p.outcomes, int32(len(p.all))), append(p.stateOf, p.states()-1)
	p.choices[len(p.choices)-1]++
}

func (p *Process) states() int32 { return int32(len(p.choices) - 1) }

// Choices returns the range of a state's.
func (p *Process) Choices(state int32) (from, to int32) { return p.choices[state], p.choices[state+1] }

// Outcomes returns those of a choice.
func (p *Process) Outcomes(choice int32) []Outcome {
	return p.all[p.outcomes[choice]:p.outcomes[choice+1]]
}

// Draw returns the outcome of a choice for a number from 0 to 1.
func (p *Process) Draw(choice int32, luck float64) (o Outcome) {
	for _, o = range p.Outcomes(choice) {
		if luck -= o.Chance; luck < 0 {
			break
		}
	}
	return o
}

// into returns, for each state, the choices that may lead to it.
func (p *Process) into() task.Index {
	return task.NewIndex(int(p.states()), func(add func(key, item int32)) {
		for choice := range int32(len(p.stateOf)) {
			for _, o := range p.Outcomes(choice) {
				add(o.To, choice)
			}
		}
	})
}

// mean returns what taking a choice until it leads out of its state is worth: its own cost, which may be nil, and the
// value of where it leads. It reports false for one that never leads out.
func (p *Process) mean(choice int32, values []float64, cost func(action int32) float64) (_ float64, leaves bool) {
	var sum, leaving float64
	for _, o := range p.Outcomes(choice) {
		if cost != nil {
			sum += float64(o.Chance * cost(o.Action)) // not fused, which only some machines would
		}
		if o.To != p.stateOf[choice] {
			sum, leaving = sum+float64(o.Chance*values[o.To]), leaving+o.Chance
		}
	}
	return sum / leaving, leaving > 0
}
