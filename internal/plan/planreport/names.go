package planreport

import (
	"slices"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/plan/keypath"
	"github.com/goapher/goapher/internal/text/suggest"
)

// CheckNames refuses a name that is not that of an action, or of a template's instance in the state. Where a template's
// list is still to come, any of its instances may be named.
func CheckNames(dom *domain.Domain, state goap.State, names []string) error {
	if len(names) == 0 {
		return nil
	}
	g, err := goap.Ground(dom.Actions, state)
	if err != nil {
		return err
	}
	var known []string
	unlisted := map[string]bool{}
	for _, a := range dom.Actions {
		known = append(known, a.Name)
		if slices.ContainsFunc(a.ForEach, func(v goap.Variable) bool { return state[v.List] == nil }) {
			unlisted[a.Name] = true
		}
	}
	for _, in := range g.Actions {
		if in.Template != "" {
			known = append(known, in.Name)
		}
	}
	for _, name := range names {
		if _, toCome := keypath.Template(name, unlisted); !toCome && !slices.Contains(known, name) {
			return suggest.Unknown("action", name, known)
		}
	}
	return nil
}
