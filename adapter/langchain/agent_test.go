package langchain_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tmc/langchaingo/tools"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/testing/fakellm"
	"github.com/goapher/goapher/qos"
	"github.com/goapher/goapher/recovery"
	"github.com/goapher/goapher/saga"
)

// An agency books anything but a trip to the cities in fails, and notes each call.
type agency struct {
	calls []string
	fails map[string]error
}

var bookings = []saga.Pair{{Action: "book", Undo: "cancel"}}

func (a *agency) tools() []tools.Tool {
	type trip struct {
		City string `json:"city"`
	}
	type booking struct {
		ID string `json:"booking_id"`
	}
	note := func(verb, what string) error {
		a.calls = append(a.calls, verb+" "+what)
		return a.fails[what]
	}
	return []tools.Tool{
		langchain.Func("book", "Books.", func(_ context.Context, t trip) (booking, error) { return booking{"BK-" + t.City}, note("book", t.City) }),
		langchain.Func("cancel", "Cancels.", func(_ context.Context, b booking) (string, error) { return "", note("cancel", b.ID) }),
		plainTool{"Weather Report", func(city string) (string, error) { return "Sunny", note("weather", city) }},
	}
}

type plainTool struct {
	name string
	call func(string) (string, error)
}

func (t plainTool) Name() string                                         { return t.name }
func (t plainTool) Description() string                                  { return "" }
func (t plainTool) Call(_ context.Context, input string) (string, error) { return t.call(input) }

func calls(nameAndArguments ...string) (r reply) {
	for i := 0; i < len(nameAndArguments); i += 2 {
		r.Calls = append(r.Calls, fakellm.Call{Name: nameAndArguments[i], Arguments: nameAndArguments[i+1]})
	}
	return r
}

func book(city string) reply { return calls("book", fmt.Sprintf(`{"city": %q}`, city)) }

func (a *agency) run(t *testing.T, m *langchain.Model, cfg langchain.AgentConfig) (*langchain.AgentResult, error) {
	if cfg.Log == nil {
		cfg.Pairs = bookings
	}
	return must(langchain.NewAgent(m, a.tools(), cfg)).Run(t.Context(), "Two cities in May")
}

func TestAfterAFailureTheModelSeesTheSummaryTheStepsToRedoAndTheGoal(t *testing.T) {
	forEachProvider(t, func(t *testing.T, provider string) {
		a := &agency{fails: map[string]error{"Oslo": errors.New("sold out")}}
		together := calls("book", `{"city": "Rome"}`, "book", `{"city": "Oslo"}`, "book", `{"city": "Bern"}`)
		together.Text = "Booking all three."
		m, server := scripted(t, provider, together, book("Rome"), book("Riga"), reply{Text: "Done."})
		result, err := a.run(t, m, langchain.AgentConfig{System: "Be brief."})

		require.NoError(t, err)
		assert.Equal(t, []string{"book Rome", "book Oslo", "cancel BK-Rome", "book Rome", "book Riga"}, a.calls)
		assert.Equal(t, "Done.", result.Answer)
		assert.Equal(t, 4.0, result.Spend[langchain.Calls])
		seen := server.Requests()[1].Messages
		for _, part := range []string{"(city=Oslo)", "Error: sold out", "STILL NEEDED]\n  - book(city=Rome)", "IN MIND]\n  - Two cities in May"} {
			assert.Contains(t, seen[len(seen)-2].Text, part)
		}
		assert.Contains(t, seen[len(seen)-1].Text, "Not called")
	})
}

func TestAnAgentSurvivesItsModelsSlipsAndRollsNothingBackForThem(t *testing.T) {
	forEachProvider(t, func(t *testing.T, provider string) {
		a := &agency{fails: map[string]error{"Mars": errors.New("no such place")}}
		m, server := scripted(t, provider, book("Rome"), calls("book a trip!", "{}"), calls("book", `{"city": "Ri`), calls("book", `{"town": 5}`),
			calls("Weather_Report", `{"input": "Mars"}`), calls("Weather_Report", `{"input": "Rome"}`), reply{Text: "Done."})
		_, err := a.run(t, m, langchain.AgentConfig{ToolConfig: langchain.ToolConfig{ReadOnly: []string{"Weather Report"}}})

		require.NoError(t, err)
		assert.Equal(t, []string{"book Rome", "weather Mars", "weather Rome"}, a.calls)
		assert.Contains(t, server.Requests()[2].Last(), "The nearest are: book")
		assert.Contains(t, server.Requests()[4].Last(), "does not fit the schema")
		assert.Equal(t, "Sunny", server.Requests()[6].Last())
	})
}

func TestAnAgentThatGivesUpLeavesNothingBehind(t *testing.T) {
	for _, c := range []struct {
		then reply
		cfg  langchain.AgentConfig
		want error
	}{
		{reply{Fault: fakellm.Quota}, langchain.AgentConfig{}, langchain.ErrQuota},
		{calls("fly", "{}"), langchain.AgentConfig{}, recovery.ErrLimit},
		{calls("fly", "{}"), langchain.AgentConfig{MaxTurns: 2}, langchain.ErrAgentLimit},
		{calls("fly", "{}"), langchain.AgentConfig{Budget: goap.Resources{langchain.USD: 1}}, langchain.ErrAgentLimit},
	} {
		a := &agency{}
		m, _ := scripted(t, "openai", book("Rome"), c.then)
		_, err := a.run(t, m, c.cfg)
		assert.ErrorIs(t, err, c.want)
		assert.Equal(t, []string{"book Rome", "cancel BK-Rome"}, a.calls)
	}
}

func TestAnAgentStopsWhereACallMayHaveHappened(t *testing.T) {
	a := &agency{fails: map[string]error{"Oslo": context.DeadlineExceeded}}
	m, _ := scripted(t, "openai", book("Rome"), book("Oslo"))
	result, err := a.run(t, m, langchain.AgentConfig{})
	require.ErrorIs(t, err, recovery.ErrInDoubt)
	assert.Equal(t, []string{"book Rome", "book Oslo"}, a.calls, "nothing is repeated, and nothing undone")

	require.NoError(t, result.Log.Complete(t.Context(), 2, map[string]any{"booking_id": "BK-Oslo"}))
	must(result.Log.Rollback(t.Context()))
	assert.Equal(t, []string{"cancel BK-Oslo", "cancel BK-Rome"}, a.calls[2:])
}

func TestAnAgentStopsWhereARollbackFails(t *testing.T) {
	a := &agency{fails: map[string]error{"Oslo": errors.New("sold out"), "BK-Rome": qos.Permanent(errors.New("too late"))}}
	m, _ := scripted(t, "openai", book("Rome"), book("Oslo"), book("Rome"))
	_, err := a.run(t, m, langchain.AgentConfig{})
	assert.ErrorIs(t, err, saga.ErrIncomplete)
	assert.Equal(t, []string{"book Rome", "book Oslo", "cancel BK-Rome"}, a.calls)
}

func TestAgentsThatShareALogAreRolledBackAloneOrTogether(t *testing.T) {
	a := &agency{fails: map[string]error{"Oslo": errors.New("sold out")}}
	log := must(langchain.NewLog(t.Context(), a.tools(), saga.Config{Pairs: bookings}))
	m, _ := scripted(t, "openai", book("Rome"), reply{Text: "Done."}, book("Riga"), book("Oslo"), reply{Text: "I could not."})
	for _, name := range []string{"south", "north"} {
		must(a.run(t, m, langchain.AgentConfig{ToolConfig: langchain.ToolConfig{Log: log, Agent: name}}))
	}
	assert.Equal(t, []string{"book Rome", "book Riga", "book Oslo", "cancel BK-Riga"}, a.calls)
	must(log.Rollback(t.Context()))
	assert.Equal(t, []string{"cancel BK-Rome"}, a.calls[4:])
}

func TestMistakesInAnAgentsSettingsAreFoundAtOnce(t *testing.T) {
	for want, cfg := range map[string]langchain.ToolConfig{
		`no tool "cancle" (did you mean "cancel"?)`: {Pairs: []saga.Pair{{Action: "book", Undo: "cancle"}}},
		`Qos: there is no tool "pay"`:               {Qos: map[string]qos.ActionQos{"pay": qos.Retry}},
		`ReadOnly: there is no tool "look"`:         {ReadOnly: []string{"look"}},
		"give an Agent's name":                      {Log: &saga.Log{}},
	} {
		_, err := langchain.NewAgent(&langchain.Model{}, (&agency{}).tools(), langchain.AgentConfig{ToolConfig: cfg})
		assert.ErrorContains(t, err, want)
	}
}

func TestAnAgentCanKeepItsStepsWhenAToolWithNoUndoFails(t *testing.T) {
	for keep, want := range map[bool][]string{
		false: {"book Rome", "weather Oslo", "cancel BK-Rome", "book Oslo"},
		true:  {"book Rome", "weather Oslo", "book Oslo", "cancel BK-Rome"},
	} {
		a := &agency{fails: map[string]error{"Oslo": errors.New("sold out")}}
		m, _ := scripted(t, "openai", book("Rome"), calls("Weather_Report", `{"input": "Oslo"}`), book("Oslo"), reply{Text: "No."})
		_, err := a.run(t, m, langchain.AgentConfig{ToolConfig: langchain.ToolConfig{KeepSteps: keep}})
		require.NoError(t, err)
		assert.Equal(t, want, a.calls)
	}
}
