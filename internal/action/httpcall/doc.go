// Package httpcall sends the HTTP request of an action at most once, and reads its response. Its errors say whether the
// request may have taken effect, and pass through the caller's mask so that they hold no secret.
package httpcall
