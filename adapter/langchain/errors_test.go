package langchain_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tmc/langchaingo/llms/anthropic"
	"github.com/tmc/langchaingo/llms/openai"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/internal/testing/fakellm"
	"github.com/goapher/goapher/qos"
)

func TestAProvidersErrorsHaveTheirClasses(t *testing.T) {
	hopeless := qos.Failure{NotApplied: true, Permanent: true}
	forEachProvider(t, func(t *testing.T, provider string) {
		for _, c := range []struct {
			reply reply
			is    error
			class qos.Failure
		}{
			{reply{Fault: fakellm.RateLimit, RetryAfter: 7 * time.Second}, langchain.ErrRateLimit, qos.Failure{NotApplied: true, RetryAfter: 7 * time.Second}},
			{reply{Fault: fakellm.Overload}, langchain.ErrOverloaded, qos.Failure{NotApplied: true}},
			{reply{Fault: fakellm.Quota}, langchain.ErrQuota, hopeless},
			{reply{Fault: fakellm.BadKey}, langchain.ErrBadKey, hopeless},
			{reply{Fault: fakellm.TooLong}, langchain.ErrContextTooLong, hopeless},
			{reply{Fault: fakellm.NoModel}, nil, hopeless},
			{reply{Fault: fakellm.Internal}, nil, qos.Failure{Unknown: true}},
			{reply{Fault: fakellm.BreakOff}, nil, qos.Failure{Unknown: true}},
			{reply{Fault: fakellm.Silence}, context.DeadlineExceeded, qos.Failure{Unknown: true}},
			{reply{}, nil, qos.Failure{}},
		} {
			t.Run(string(c.reply.Fault), func(t *testing.T) {
				m, _ := scripted(t, provider, c.reply)
				if c.reply.Fault == fakellm.Silence {
					m.Timeout = 20 * time.Millisecond
				}
				_, err := m.Ask(t.Context(), "Hello")
				require.Error(t, err)
				assert.Equal(t, c.class, qos.Classify(err), "%v", err)
				if c.is != nil {
					assert.ErrorIs(t, err, c.is)
				}
				for link := err; link != nil; link = errors.Unwrap(link) {
					assert.NotContains(t, link.Error(), testKey)
				}
			})
		}
	})
}

func TestAProviderThatIsDownHasDoneNothing(t *testing.T) {
	forEachProvider(t, func(t *testing.T, provider string) {
		m, server := scripted(t, provider, reply{})
		server.Close()
		_, err := m.Ask(t.Context(), "Hello")
		assert.Equal(t, qos.Failure{NotApplied: true}, qos.Classify(err))
		assert.ErrorContains(t, err, server.Listener.Addr().String())
	})
}

func TestAnAnswerThatWasCutOffIsAFailure(t *testing.T) {
	forEachProvider(t, func(t *testing.T, provider string) {
		server := serve(t, reply{Text: "one two", CutOff: true})
		m := must(langchain.Open(langchain.Settings{Name: provider + "/test", BaseURL: server.BaseURL(provider), MaxTokens: 2}))
		_, err := m.Ask(t.Context(), "Count to ten")
		assert.ErrorContains(t, err, "cut off")
	})
}

func TestAClientWithoutOurTransportIsReadByItsText(t *testing.T) {
	server := serve(t, reply{Fault: fakellm.Quota}, reply{Fault: fakellm.Overload}, reply{Fault: fakellm.Internal})
	first := &langchain.Model{LLM: must(openai.New(openai.WithBaseURL(server.URL+"/v1"), openai.WithToken("k"), openai.WithModel("m")))}
	second := &langchain.Model{LLM: must(anthropic.New(anthropic.WithBaseURL(server.URL+"/v1"), anthropic.WithToken("k")))}

	_, err := first.Ask(t.Context(), "Hello")
	assert.ErrorIs(t, err, langchain.ErrQuota)
	_, err = second.Ask(t.Context(), "Hello")
	assert.ErrorIs(t, err, langchain.ErrOverloaded)
	_, err = second.Ask(t.Context(), "Hello")
	assert.True(t, qos.Classify(err).Unknown)
}

func TestWhatIsNoAnswerAtAllIsAnError(t *testing.T) {
	clearEnv(t)
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a key followed a redirect") }))
	defer elsewhere.Close()
	for name, handler := range map[string]http.HandlerFunc{
		"a page":      func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Sign in</html>") },
		"null":        func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "null") },
		"null fields": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"choices":[null],"content":[null]}`) },
		"no body":     func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) },
		"a redirect":  http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP,
	} {
		server := httptest.NewServer(handler)
		forEachProvider(t, func(t *testing.T, provider string) {
			_, err := must(langchain.Open(langchain.Settings{Name: provider + "/test", BaseURL: server.URL})).Ask(t.Context(), "Hello")
			assert.Error(t, err, name)
		})
		server.Close()
	}
}
