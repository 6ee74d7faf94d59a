package server

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// startBrowser returns the context of a headless Chromium.
func startBrowser(t *testing.T) context.Context {
	if testing.Short() {
		t.Skip("the page takes long, and its routes have tests of their own")
	}
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		ctx, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), append(chromedp.DefaultExecAllocatorOptions[:],
			chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(time.Minute))...)
		t.Cleanup(stop)
		ctx, stop = chromedp.NewContext(ctx)
		t.Cleanup(stop)
		require.NoError(t, chromedp.Do(ctx))
		return ctx
	}
	require.Empty(t, os.Getenv("CI"), "chromium is not installed")
	t.Skip("chromium is not installed, so the dashboard is not tested")
	return nil
}

// A tab shows the dashboard of a site, which is mounted under a prefix. The test fails if the page throws, or breaks
// its content security policy, which is also what any request to another site would do.
type tab struct {
	site
	ctx context.Context
	web *httptest.Server
	// blocked is the part of the paths that the network does not let through.
	blocked atomic.Pointer[string]
	// hung makes the server keep its connections open, and write nothing to them.
	hung atomic.Bool
}

func openTab(browser context.Context, s site, fragment string) *tab {
	t, p := s.t, &tab{site: s}
	p.web = httptest.NewServer(http.StripPrefix("/ops", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if part := p.blocked.Load(); part != nil && strings.Contains(r.URL.Path, *part) {
			panic(http.ErrAbortHandler)
		}
		s.ServeHTTP(hangingWriter{w, &p.hung, r.Context().Done()}, r)
	})))
	t.Cleanup(p.web.Close)

	var mu sync.Mutex
	var complaints []string
	ctx, closeTab := chromedp.NewContext(browser, chromedp.WithListener(func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			complaints = append(complaints, fmt.Sprintf("%+v", e.ExceptionDetails.Exception))
		case *log.EventEntryAdded:
			if e.Entry.Source == log.EntrySourceSecurity {
				complaints = append(complaints, e.Entry.Text)
			}
		}
	}))
	t.Cleanup(func() {
		closeTab()
		mu.Lock()
		defer mu.Unlock()
		assert.Empty(t, complaints)
	})
	p.ctx = ctx
	require.NoError(t, chromedp.Do(ctx, chromedp.EmulateViewport(1400, 1000), chromedp.Navigate(p.web.URL+"/ops/"+fragment)))
	return p
}

const patience = 30 * time.Second

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	require.NoError(p.t, chromedp.Do(ctx, steps...))
}

// until waits for an expression to be true.
func (p *tab) until(format string, args ...any) {
	p.t.Helper()
	expression := fmt.Sprintf(format, args...)
	_, err := chromedp.Run(p.ctx, chromedp.Poll[bool]("Boolean("+expression+")",
		chromedp.WithPollingInterval(20*time.Millisecond), chromedp.WithPollingTimeout(patience)))
	if err != nil {
		text, _ := chromedp.Run(p.ctx, chromedp.Evaluate[string]("document.body.innerText"))
		require.NoError(p.t, err, "waiting for %s on this page:\n%s", expression, text)
	}
}

func (p *tab) sees(selector, text string) {
	p.t.Helper()
	p.until("[...document.querySelectorAll(%q)].some((e) => e.checkVisibility() && e.textContent.includes(%q))", selector, text)
}

func (p *tab) click(selector string) {
	p.t.Helper()
	p.sees(selector, "")
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

func (p *tab) fill(selector, text string) {
	p.t.Helper()
	p.do(chromedp.SendKeys(chromedp.CSS(selector), text))
}

// block cuts the connections, and refuses the new ones whose path has a part.
func (p *tab) block(part string) {
	p.blocked.Store(&part)
	p.web.CloseClientConnections()
}
