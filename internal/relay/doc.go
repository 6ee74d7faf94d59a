// Package relay passes on how a run goes, in the same way for every driver: to listeners, a log, a list and the caller.
package relay
