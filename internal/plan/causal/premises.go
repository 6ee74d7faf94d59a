package causal

// premises returns, for each step, the steps whose results it rests on although it does not read them: it only prepares
// for a step that does, and would be wasted if the result were another. What an instance finds out is a premise only for
// the steps of the same item, so that items stay independent.
func (p *Plan) premises(after [][]int) [][]int {
	premises := make([][]int, len(p.Steps))
	byItem := map[int][]int{}
	for i, step := range p.Steps {
		byItem[step.Item] = append(byItem[step.Item], i)
	}
	seen := make([]int, len(p.Steps)) // for finder i, where it holds i+1
	for finder, stack := range p.readers() {
		item := p.Steps[finder].Item
		if len(stack) > 0 && stack[len(stack)-1] == theGoal { // every step serves the goal
			stack = append(stack[:0], byItem[item]...)
			for i := 0; item == 0 && i < len(p.Steps); i++ {
				stack = append(stack, i)
			}
		}
		for seen[finder] = finder + 1; len(stack) > 0; {
			i := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if seen[i] == finder+1 {
				continue
			}
			seen[i] = finder + 1
			if item == 0 || p.Steps[i].Item == item {
				premises[i] = append(premises[i], finder)
			}
			for _, earlier := range after[i] {
				if item == 0 || p.Steps[earlier].Item == item {
					stack = append(stack, earlier)
				}
			}
		}
	}
	return premises
}

const theGoal = -1

// readers returns, for each step, those that rely on a value that it finds out. The goal comes last among them.
func (p *Plan) readers() [][]int {
	type source struct {
		step int
		list bool
	}
	readers, sources := make([][]int, len(p.Steps)), map[string]source{}
	read := func(reader int, key string, compares bool) {
		if from, found := sources[key]; found && (compares || from.list) {
			readers[from.step] = append(readers[from.step], reader)
		}
	}
	for i, step := range p.Steps {
		for _, t := range step.Needs {
			test := &p.Domain.Tests[t]
			read(i, p.Domain.Keys[test.Key].Name, test.Compares())
		}
		for _, e := range step.Effects {
			delete(sources, p.Domain.Keys[e.Key].Name)
		}
		for _, f := range step.Finds {
			sources[f.Key] = source{i, f.List}
		}
	}
	for _, g := range p.Goal {
		read(theGoal, g.Key, g.Compares())
	}
	return readers
}

// FindOutFirst returns the steps in an order that reaches the goal as well, and in which a step comes after its premises
// wherever it can.
func (p *Plan) FindOutFirst() []int {
	wanted := make([]int, len(p.Steps))
	for i := range wanted {
		wanted[i] = i
	}
	// Additions keep their order here, so that they still fit.
	return arrange(wanted, p.dependencies(nil), p.premises(p.dependencies(p.Capacity)))
}
