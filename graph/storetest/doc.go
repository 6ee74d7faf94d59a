// Package storetest checks that an implementation of graph.Store keeps its contract.
//
//	func TestStore(t *testing.T) {
//		storetest.Run(t, func(t *testing.T) graph.Store { return newEmptyStore(t) })
//	}
package storetest
