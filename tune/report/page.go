package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"

	"github.com/goapher/goapher/internal/text/printable"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/tune"
)

//go:embed page.html
var pageText string

type page struct {
	Name, Headline string
	Columns        []Column
	Rows           []row
	Tuning         *tune.Recommendation
	// The charts escape their own text.
	Times, Traffic, TradeOff, Attempts template.HTML
}

// Simulation writes a page with the columns' figures and the distribution of their times.
func Simulation(w io.Writer, name string, columns ...Column) error {
	return page{Name: name, Headline: "Simulated runs.", Columns: columns}.write(w)
}

// Tuning writes a page with a recommendation: its figures, its reasons, its settings and its charts.
func Tuning(w io.Writer, name string, r *tune.Recommendation) error {
	return page{
		Name: name, Headline: headline(r), Columns: columnsOf(r), Tuning: r,
		TradeOff: template.HTML(TradeOff(r)), Attempts: template.HTML(Attempts(r)),
	}.write(w)
}

func (p page) write(w io.Writer) error {
	p.Rows, p.Times, p.Traffic = rows(p.Columns), template.HTML(Times(p.Columns...)), template.HTML(Traffic(p.Columns...))
	t, err := template.New("page").Funcs(template.FuncMap{"line": printable.Line, "retries": retries, "limits": limits}).Parse(pageText)
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

// headline says in a sentence what was searched for, and whether it was found.
func headline(r *tune.Recommendation) string {
	required := printable.Amount(100*r.Required) + "%"
	if !r.Met {
		return fmt.Sprintf("No settings were found that succeed in %s of runs. These come closest.", required)
	}
	return fmt.Sprintf("The %s settings found that succeed in at least %s of runs.", r.Objective, required)
}

// retries says in a few words how an action is retried.
func retries(q qos.ActionQos) string {
	switch {
	case q.MaxAttempts == 0:
		return "no retries"
	case q.MaxAttempts == 1 && q.Unsafe():
		return "fire once"
	}
	return fmt.Sprintf("%s, backoff %v", printable.Count(q.MaxAttempts, "attempt"), q.Delay(1, 0.5))
}
