// Package server is an HTTP API and a dashboard for runs: submit work, watch it recover, and step in.
//
// [New] returns an http.Handler for a set of domains. A task is a run of package graph and a subtask is one of its
// steps. The store holds all that is known of them, so a server that starts on the store of one that died carries its
// tasks on. A request chooses a domain and gives it data, and can never define an action.
//
// The API describes itself at /openapi.json. Every address in the dashboard is relative, so the handler may be mounted
// under a prefix with http.StripPrefix.
package server
