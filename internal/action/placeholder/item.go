package placeholder

import (
	"strings"

	"github.com/goapher/goapher/goap"
)

// ItemValues returns what an instance can know of its items: each one's id under its variable, and its fields under
// VARIABLE.FIELD. A key of the item that the state has takes the place of the field.
func ItemValues(items goap.Items, state goap.State) goap.State {
	values := goap.State{}
	for variable, item := range items {
		for field, value := range item.Fields {
			values[variable+"."+field] = value
		}
		for key, value := range state {
			if field, found := strings.CutPrefix(key, item.Key); found && strings.HasPrefix(field, ".") && value != nil {
				values[variable+field] = value
			}
		}
		values[variable] = item.Fields["id"]
	}
	return values
}
