package planreport

import "github.com/goapher/goapher/goap"

// An Explanation is a plan's report with the reason for each step. Its indexes count the report's steps from 0.
type Explanation struct {
	*Report
	Reasons      []string `json:"reasons"`
	Dependencies [][]int  `json:"dependencies"`
	CriticalPath []int    `json:"critical_path"`
}

// Explain adds the reasons.
func (r *Report) Explain() Explanation {
	e := Explanation{Report: r, Reasons: []string{}, Dependencies: [][]int{}, CriticalPath: []int{}}
	for _, leg := range r.Legs {
		offset := len(e.Reasons)
		e.Reasons = append(e.Reasons, Reasons(leg.Plan)...)
		e.CriticalPath = append(e.CriticalPath, shifted(leg.Plan.CriticalPath(), offset)...)
		for _, earlier := range leg.Plan.Dependencies() {
			e.Dependencies = append(e.Dependencies, shifted(earlier, offset))
		}
	}
	return e
}

// Reasons returns a line for each step, such as "fetch: gives fetched, which publish needs".
func Reasons(plan *goap.Plan) []string {
	sentences := plan.Explain()
	for i, step := range plan.Steps {
		sentences[i] = step.Action + ": " + sentences[i]
	}
	return sentences
}

func shifted(indexes []int, by int) []int {
	moved := make([]int, len(indexes))
	for i, index := range indexes {
		moved[i] = index + by
	}
	return moved
}
