package domain

import (
	"errors"
	"strings"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/action/placeholder"
	"github.com/goapher/goapher/internal/text/redact"
)

const maxTitle = 200

func titlePattern() shape[placeholder.Template] {
	return convert(text(), func(text string) (placeholder.Template, error) {
		pattern, err := placeholder.Parse(text)
		if err == nil && !pattern.OnlyState() {
			err = errors.New("a title takes only ${state.KEY}")
		}
		return pattern, err
	})
}

// Title fills the file's title in from the state with which a run begins, with its secrets masked. Give it to the run
// as its graph.RunOptions.Title. It is empty if the file has none, or the state lacks one of its keys.
func (d *Domain) Title(state goap.State) string {
	masked := goap.State{}
	for key, value := range state {
		for _, path := range d.title.StatePaths() {
			if strings.HasPrefix(path+".", key+".") {
				masked[key] = redact.Field(key, value)
			}
		}
	}
	title, _ := (&placeholder.Scope{State: masked, Whole: true}).Fill(d.title)
	return redact.Line(title, maxTitle)
}
