package placeholder

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// maxURLPieces bounds the work on a URL, in which each piece is read in the light of all before it.
const maxURLPieces = 200

// CheckURL refuses what can be seen to be wrong before the environment is known.
func CheckURL(t Template) (Template, error) {
	if len(t) > maxURLPieces {
		return nil, fmt.Errorf("a URL has room for %d placeholders; send more in the body", maxURLPieces/2-1)
	}
	var sofar string
	for _, p := range t {
		switch {
		case p.source == plain:
			sofar += p.text
		case p.source == fromEnv && sofar == "":
			sofar = "http://base"
		case p.source == fromEnv || pastHost(sofar):
			sofar += "0"
		default:
			return nil, fmt.Errorf("%v must come after the host and a /: only the file and the environment choose the server", p)
		}
	}
	if u, err := url.Parse(sofar); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("want a URL that starts with http://, https:// or ${env.NAME}")
	}
	return t, nil
}

// FillURL returns t with its values in place. Each is escaped so that it stays within its path segment or query value,
// except where the environment gives the server's address.
func (s *Scope) FillURL(t Template) (string, error) {
	var address string
	for _, p := range t {
		text, err := s.text(p)
		switch {
		case err != nil:
			return "", err
		case p.source == plain && strings.Contains(address+text, "?"):
			address += strings.ReplaceAll(text, " ", "%20")
		case p.source == plain, p.source == fromEnv && !pastHost(address):
			address += text
		case !pastHost(address):
			return "", fmt.Errorf("%v would be part of the server's address", p)
		case !strings.Contains(address, "?") && strings.Trim(text, ".") == "":
			// No escape protects these: DELETE /orders/ and /orders/.. name other things than an order.
			return "", fmt.Errorf("%v is empty or only dots, which would change the path", p)
		default:
			address += Escape(text)
		}
	}
	return address, nil
}

// pastHost reports whether the start of a URL has got as far as the path or the query.
func pastHost(start string) bool {
	_, rest, ok := strings.Cut(start, "://")
	return ok && strings.IndexAny(rest, "/?") > 0
}

// Escape percent-encodes all but the unreserved characters, which is right for a path and for a query alike.
func Escape(s string) string {
	return strings.ReplaceAll(url.QueryEscape(s), "+", "%20")
}
