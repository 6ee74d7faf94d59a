// Package postgrestest starts throwaway PostgreSQL servers for tests, and PgBouncer or a faulty network in front of them.
//
// [Start] gives a test a server of its own, which it may stop. That takes about a second, so tests that only need tables
// use one [Shared] server, each with its own [Server.Schema].
//
// A test that needs a program which is not installed is skipped, or fails if CI is set.
package postgrestest
