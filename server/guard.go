package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

const maxBody = 1 << 20

// contentPolicy allows the dashboard's own files, and no script or style within a page.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// guard turns away other machines, where there is no token, and the pages of other sites.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.cfg.Logger.DebugContext(r.Context(), "request", "method", r.Method, "path", r.URL.Path, "from", r.RemoteAddr)
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")

		peer, notIP := netip.ParseAddrPort(r.RemoteAddr) // a Unix socket has no such address
		switch {
		case s.cfg.Token == "" && notIP == nil && !peer.Addr().IsLoopback():
			refuse(w, http.StatusForbidden, "this server has no token, so it answers only the machine that it runs on")
		case !s.ownHost(r.Host):
			refuse(w, http.StatusForbidden, "this server does not answer to the host %.100q: name it with --host", r.Host)
		case !s.ownOrigin(r):
			refuse(w, http.StatusForbidden, "requests from the pages of other sites are refused")
		case r.ContentLength > maxBody:
			refuse(w, http.StatusRequestEntityTooLarge, "the body is larger than 1 MiB")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// ownHost keeps out a site that has pointed its own name at this machine.
func (s *Server) ownHost(host string) bool {
	name := hostname(host)
	if ip, err := netip.ParseAddr(name); err == nil && (ip.IsLoopback() || s.cfg.Token != "") {
		return true
	}
	return name == "localhost" || s.listed(host)
}

func (s *Server) listed(host string) bool {
	return slices.ContainsFunc(s.cfg.Hosts, func(listed string) bool { return hostname(listed) == hostname(host) })
}

func hostname(host string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
}

// ownOrigin also allows a host that is listed exactly, since a proxy may have rewritten the Host header.
func (s *Server) ownOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if origin == "" || s.allowedOrigin(origin) {
		return true
	}
	from, err := url.Parse(origin)
	same := func(host string) bool { return strings.EqualFold(host, from.Host) }
	return err == nil && from.Host != "" && (same(r.Host) || slices.ContainsFunc(s.cfg.Hosts, same))
}

// authorized asks for the token, if there is one.
func (s *Server) authorized(next http.Handler) http.Handler {
	if s.cfg.Token == "" {
		return next
	}
	want := sha256.Sum256([]byte(s.cfg.Token))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if got := sha256.Sum256([]byte(token)); !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(got[:], want[:]) == 0 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, http.StatusUnauthorized, "give the server's token, in the header Authorization: Bearer TOKEN")
			return
		}
		next.ServeHTTP(w, r)
	})
}
