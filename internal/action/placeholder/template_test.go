package placeholder

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
)

func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{"", "a ${state.b} $${c}", "${ env.X }", "${call.attempt", "$$${"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if parsed, err := Parse(text); err == nil && !strings.Contains(text, "${") {
			require.Equal(t, text, parsed.String())
		}
		escaped, err := Parse(strings.ReplaceAll(text, "${", "$${"))
		require.NoError(t, err)
		filled, err := new(Scope).Fill(escaped)
		require.NoError(t, err)
		require.Equal(t, text, filled, "any text can be written")
	})
}

func FuzzURLValue(f *testing.F) {
	for _, seed := range []string{"a", "../b", "?x=1&y#z", "@other.test/", "%2F +", "\x00\xff"} {
		f.Add(seed)
	}
	address, err := Parse("http://host.test/items/${state.v}?q=${state.v}")
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, value string) {
		filled, err := (&Scope{State: goap.State{"v": value}}).FillURL(address)
		if strings.Trim(value, ".") == "" {
			require.Error(t, err)
			return
		}
		require.NoError(t, err)
		u, err := url.Parse(filled)
		require.NoError(t, err)
		require.Equal(t, "host.test", u.Host)
		require.Equal(t, "/items/"+value, u.Path)
		require.Equal(t, 2, strings.Count(u.EscapedPath(), "/"))
		require.Equal(t, url.Values{"q": {value}}, u.Query())
	})
}
