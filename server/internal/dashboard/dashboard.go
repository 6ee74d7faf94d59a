// Package dashboard holds the server's one page. It is plain HTML, CSS and ES modules, served as they are written.
package dashboard

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"net/http"
	"path"
	"time"
)

//go:embed index.html assets
var files embed.FS

// Mount adds the page, at "/", and its files.
func Mount(mux *http.ServeMux) {
	mux.Handle("GET /{$}", file("index.html"))
	assets, _ := files.ReadDir("assets") // it is embedded
	for _, asset := range assets {
		mux.Handle("GET /assets/"+asset.Name(), file("assets/"+asset.Name()))
	}
}

// file names the type itself: a system's own table may call a script plain text, which a browser would not run.
func file(name string) http.Handler {
	content, _ := files.ReadFile(name)
	tag := fmt.Sprintf(`"%.8x"`, sha256.Sum256(content))
	kind := map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}[path.Ext(name)]
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", kind+"; charset=utf-8")
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("ETag", tag)
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	})
}
