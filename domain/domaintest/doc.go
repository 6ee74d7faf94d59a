// Package domaintest runs the tests of a domain file, as goapher test does, with the assertions of package goaptest.
// No action's command or request is ever run.
package domaintest
