package pgstore_test

import (
	"testing"

	"github.com/goapher/goapher/adapter/pgstore"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/graph/storetest"
)

func TestTheStoreKeepsTheContract(t *testing.T) {
	server := shared.Server(t)
	storetest.Run(t, func(t *testing.T) graph.Store {
		return open(t, server.URL(), pgstore.Options{Schema: server.Schema()})
	})
}

func TestTheStoreKeepsTheContractBehindPgBouncer(t *testing.T) {
	server := shared.Server(t)
	url := server.PgBouncer(t)
	storetest.Run(t, func(t *testing.T) graph.Store {
		return open(t, url, pgstore.Options{Schema: server.Schema()})
	})
}
