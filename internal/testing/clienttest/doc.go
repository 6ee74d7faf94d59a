// Package clienttest has only tests. They pay through real clients, at local servers that take the payment and then drop
// the reply, and count the charges outside the run. They are kept apart so that no other package links those clients.
package clienttest
