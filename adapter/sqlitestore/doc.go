// Package sqlitestore keeps runs, and saga logs, in one SQLite file. It needs no cgo and no server.
//
// Give the [Store] that [Open] returns to graph.Config. A write is on disk before it is acknowledged; the writes of
// concurrent runs share one commit. Any number of processes on one machine may use the file at once. It must not be on
// a network file system, where SQLite's locks do not hold.
//
// A lease lasts as long as the process that holds it, which the operating system vouches for through a lock on a file
// in the folder PATH-owners. So a run is free the moment that its driver dies, and never while a slow one lives.
package sqlitestore
