package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/goapher/goapher/internal/text/textfile"
)

const jsonType = "application/json"

// checkBodyHeaders says how to send a body that cannot be read. It refuses the types that any site's form could send.
func checkBodyHeaders(ctx huma.Context, next func(huma.Context)) {
	r, w := humago.Unwrap(ctx)
	media, _, _ := strings.Cut(strings.ToLower(r.Header.Get("Content-Type")), ";")
	media, coding := strings.TrimSpace(media), r.Header.Get("Content-Encoding")
	switch {
	case ctx.Operation().RequestBody == nil || r.ContentLength == 0:
		next(ctx)
	case coding != "" && !strings.EqualFold(coding, "identity"):
		w.Header().Set("Accept-Encoding", "identity")
		refuse(w, http.StatusUnsupportedMediaType, "the body has the Content-Encoding %.100q: send it uncompressed", coding)
	case media != "" && media != jsonType && !strings.HasSuffix(media, "+json"):
		refuse(w, http.StatusUnsupportedMediaType, "the body's type is %.100q: send JSON, with the header Content-Type: %s", media, jsonType)
	default:
		next(jsonContext{ctx})
	}
}

type humaContext = huma.Context

// jsonContext hides the parameters of the content type: the body's own bytes show its encoding.
type jsonContext struct{ humaContext }

func (c jsonContext) Unwrap() huma.Context { return c.humaContext }

func (c jsonContext) Header(name string) string {
	if name == "Content-Type" {
		return jsonType
	}
	return c.humaContext.Header(name)
}

// unmarshalBody reads JSON in the encodings that a domain file may have. encoding/json alone would stop at a byte
// order mark, and silently replace the letters of a legacy code page.
func unmarshalBody(body []byte, into any) error {
	text, err := textfile.Decode(body)
	if bad, ok := errors.AsType[*textfile.EncodingError](err); ok {
		return fmt.Errorf("line %d has the byte 0x%02X, which is not text: send the body as UTF-8", bad.Line, bad.Byte)
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}
