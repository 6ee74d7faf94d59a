package server

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/server/internal/view"
)

// A hangingWriter writes nothing while hung is set, and holds its connection until the client has gone.
type hangingWriter struct {
	http.ResponseWriter
	hung *atomic.Bool
	gone <-chan struct{}
}

func (w hangingWriter) Write(data []byte) (int, error) {
	if w.hung.Load() {
		<-w.gone
		return 0, context.Canceled
	}
	return w.ResponseWriter.Write(data)
}

func (w hangingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func parsed(t *testing.T, name, text string) *domain.Domain {
	d, err := domain.Parse(name, []byte(text), domain.Options{})
	require.NoError(t, err)
	return d
}

// long has 40 steps in a row, and stops for approval at the 35th.
func long() *domain.Domain {
	actions := make([]goap.ActionSpec, 40)
	for i := range actions {
		actions[i] = goap.ActionSpec{Name: fmt.Sprintf("step%d", i+1), RequireApproval: i == 34}
	}
	return chain("long", actions...)
}

// fleet upgrades a thousand hosts, each once it is approved.
func fleet() *domain.Domain {
	hosts := make([]string, 1000)
	for i := range hosts {
		hosts[i] = fmt.Sprintf("web%d", i)
	}
	return &domain.Domain{
		Name: "fleet", State: goap.State{"hosts": hosts}, Goal: goals.GoalSpec{Conditions: goap.Conditions{"hosts.*.ok": true}},
		Actions: []goap.ActionSpec{{
			Name: "upgrade", ForEach: []goap.Variable{{Name: "host", List: "hosts"}}, Effects: goap.Effects{"host.ok": true},
			RequireApproval: true, Execute: takes(0, nil),
		}},
	}
}

// order branches, has a schedule, and then waits in a sub-goal.
func order(t *testing.T) *domain.Domain {
	d := parsed(t, "order", `
state: {api_token: hunter2}
goal: {paid: true}
actions:
  - name: measure
    cost: 1
    duration: 1s
    effects: {size: {outcomes: [small, large]}}
    run: |
      echo '<b>12 kg</b>'; echo '{"size": "large"}' > "$GOAPHER_OUTPUT"
  - {name: wrap, cost: 1, duration: 2s, preconditions: {size: small}, effects: {packed: true}, sleep: 1ms}
  - {name: crate, cost: 3, duration: 5s, preconditions: {size: large}, effects: {packed: true}, sleep: 1ms}
  - {name: pay, cost: 1, duration: 3s, preconditions: {packed: true}, effects: {paid: true}, run: x}`)
	payment := parsed(t, "payment", `
goal: {receipt: {present: true}}
actions: [{name: charge, effects: {receipt: {produced: true}}, await: {event: charged, timeout: 1h}}]`)
	d.Actions[3].Execute = nil
	d.Actions[3] = graph.WithSubgoal(d.Actions[3], graph.Subgoal{Actions: payment.Actions, Goal: payment.Goal})
	return d
}

const (
	// edgesAreClear holds if no point of an edge lies within a node.
	edgesAreClear = `document.querySelector(".graph path") && [...document.querySelectorAll(".graph path")].every((path) =>
		Array.from({length: 100}, (_, i) => path.getPointAtLength(path.getTotalLength() * i / 100)).every(({x, y}) =>
			[...document.querySelectorAll(".node")].map((node) => ["left", "top", "width", "height"].map((side) => parseFloat(node.style[side])))
				.every(([left, top, width, height]) => x <= left + 1 || x >= left + width - 1 || y <= top + 1 || y >= top + height - 1)))`
	currentIsInSight = `((e) => { const r = e.getBoundingClientRect(); return e.contains(document.elementFromPoint(r.x + r.width / 2, r.y + r.height / 2)); })(
		document.querySelector("[data-current]"))`
	fitsThePhone = `document.documentElement.scrollWidth <= 360`
)

func TestTheDashboardExplainsATask(t *testing.T) {
	browser := startBrowser(t)
	phone := chromedp.EmulateViewport(360, 700)

	t.Run("a step shows its calls, and the report what stands", func(t *testing.T) {
		s := start(t, Config{}, stubborn())
		id := s.add("stubborn")
		p := openTab(browser, s, "#task="+id)
		p.click(`.node[data-status=retrying]`)
		p.sees("#step [data-part=Error]", "connection refused")
		p.sees("#step [data-part=Input]", "atrue")
		p.do(chromedp.KeyEvent(kb.Escape))
		p.until(`!document.getElementById("step") && document.getElementById("plan")`)
		s.order(id, "cancel", "")
		p.click(".node[data-status=undone]")
		p.sees("#step .call", "Undo 1")
		p.click("#step .close")
		p.click("[data-act=report]")
		p.sees("dialog .banner", "No completed step is left standing.")
		p.sees("dialog .figures", "Steps that stand0 of 2")
		p.until(`!document.querySelector("dialog").textContent.includes("1 min")`)
	})

	t.Run("no edge passes behind a node", func(t *testing.T) {
		s := start(t, Config{}, parsed(t, "fork", `
parallel: 2
goal: {e: true}
actions:
  - {name: a, effects: {a: true}, await: go}
  - {name: b, preconditions: {a: true}, effects: {b: true}, sleep: 1s}
  - {name: c, preconditions: {b: true}, effects: {c: true}, sleep: 1s}
  - {name: d, preconditions: {c: true}, effects: {d: true}, sleep: 1s}
  - {name: x, preconditions: {a: true}, effects: {x: true}, sleep: 1s}
  - {name: e, preconditions: {a: true, d: true, x: true}, effects: {e: true}, sleep: 1s}`), detour())
		for _, name := range []string{"fork", "detour"} {
			p := openTab(browser, s, "#task="+s.add(name))
			p.sees("#decisions", "way to the goal")
			p.until(edgesAreClear)
			p.do(phone)
			p.until(`document.querySelector(".graph").offsetWidth < 500 && ` + edgesAreClear)
		}
	})

	t.Run("forty steps can be read on a phone", func(t *testing.T) {
		s := start(t, Config{}, long())
		p := openTab(browser, s, "#task="+s.add("long"))
		p.do(phone)
		p.sees(".step[data-current]", "step35Needs approval")
		p.click("[data-plan=current]")
		p.until(currentIsInSight)
		p.click("[data-plan=graph]")
		p.until(`(window.tall = document.getElementById("graph").scrollHeight) > 3000`)
		for range 3 {
			p.click("[data-plan=out]")
		}
		p.until(`document.getElementById("graph").scrollHeight < window.tall / 4`)
		p.click("[data-plan=current]")
		p.until(currentIsInSight + " && " + fitsThePhone)
	})

	t.Run("a thousand instances are one node, and a list", func(t *testing.T) {
		s := start(t, Config{}, fleet())
		p := openTab(browser, s, "#task="+s.add("fleet"))
		p.sees(".node", "upgrade × 1,0001 needs approval, 999 pending")
		p.click(".node[data-template]")
		p.click("[data-plan=turn]:last-child")
		p.sees(".pager", "51–100 of 1,000")
		p.do(chromedp.Focus(chromedp.CSS("[data-filter=text]")), chromedp.KeyEvent(kb.End+"web777"))
		p.until(`document.querySelectorAll(".step").length === 1`)
		p.click(".step")
		p.sees("#step", "upgrade/web777")
		p.sees("#step", "It has not been tried.")
	})

	t.Run("a branch, the schedule and a sub-goal show, and its event is sent", func(t *testing.T) {
		s := start(t, Config{}, order(t))
		id := s.add("order")
		p := openTab(browser, s, "#task="+id)
		p.sees("#waits", "pay/charge waits for the event pay/charged, with receipt")
		p.sees("#schedule .lane", "crate5 s")
		p.click(".node[data-forks]")
		p.sees("#step", `Found size = "large", where the plan assumed "small".`)
		p.sees("#step [data-part=Log]", "<b>12 kg</b>")
		p.sees("#step [data-part=Output]", `size"large"`)
		p.until(`!document.body.textContent.includes("hunter2")`)
		p.do(phone)
		p.click("#step .close")
		p.click("[data-plan=list]")
		p.sees(`.steps [data-key=pay] .child`, "chargeWaiting")
		p.until(fitsThePhone)
		p.click("#waits [data-act=signal]")
		p.fill("dialog textarea", `{"receipt": "r7"}`)
		p.click(confirm)
		p.sees(headline, "Goal achieved")
		p.click(".child > p a")
		p.sees("article header", "A sub-goal of "+id)
		p.sees("#state", "r7")
	})

	t.Run("a breaker is opened and closed, with a queue behind it", func(t *testing.T) {
		s := start(t, Config{}, paying(t, "shop", 2))
		p := openTab(browser, s, "")
		p.do(phone)
		p.click(".bar .page")
		p.click("[data-act=openBreaker]")
		p.click(confirm)
		p.sees(".group", "opened by hand")
		id := call[view.Task](s, submitRoute, `{"domain": "shop"}`).ID
		p.sees(".group .figures", "Queued1")
		p.until(fitsThePhone)
		second := openTab(browser, s, "#task="+id)
		second.sees("#waits", "pay waits in the group cards/eu for its breaker to close.")
		second.click("#waits a")
		second.click("[data-act=closeBreaker]")
		second.click(confirm)
		second.sees(".group .badge", "Closed")
	})
}

func TestTheDashboardSaysWhenItsServerHangsOrDies(t *testing.T) {
	t.Parallel() // it has to wait out the silence
	s := start(t, Config{})
	p := openTab(startBrowser(t), s, "")
	p.sees("#connection", "Live")
	p.hung.Store(true)
	began := time.Now()
	p.sees("#connection", "Offline")
	assert.Less(t, time.Since(began), 15*time.Second)
	p.until(`/This data is 1\d s old/.test(document.getElementById("stale").textContent)`)

	p.hung.Store(false)
	p.web.CloseClientConnections()
	p.sees("#connection", "Live")
	p.until(`document.getElementById("stale").hidden`)
	p.block("/")
	p.sees("#stale", "This data is")
}
