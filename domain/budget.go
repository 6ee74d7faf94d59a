package domain

import (
	"maps"
	"slices"
	"strconv"

	"github.com/goapher/goapher/goap"
)

const budgetPrefix = "GOAPHER_BUDGET_"

// budgetVariables returns a variable for what is left of each resource. Where two would share a name, it has the less.
func budgetVariables(left goap.Resources) []string {
	amounts := map[string]float64{}
	for resource, amount := range left {
		name := variableName(budgetPrefix, resource)
		if other, shared := amounts[name]; !shared || amount < other {
			amounts[name] = amount
		}
	}
	var env []string
	for _, name := range slices.Sorted(maps.Keys(amounts)) {
		env = append(env, name+"="+strconv.FormatFloat(amounts[name], 'f', -1, 64))
	}
	return env
}
