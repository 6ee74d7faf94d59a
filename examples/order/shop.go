package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
)

// A shop keeps reservations, charges and parcels, and fails in the ways that an order's card and address ask for.
type shop struct {
	*http.ServeMux
	mu      sync.Mutex
	records []record
}

// A record's id is its place in the list.
type record struct {
	kind, key string
	removed   bool
}

func newShop() *shop {
	s := &shop{ServeMux: http.NewServeMux()}
	s.HandleFunc("POST /{kind}", s.create)
	s.HandleFunc("GET /{kind}", s.find)
	s.HandleFunc("DELETE /{kind}/{id}", s.remove)
	return s
}

func (s *shop) create(w http.ResponseWriter, r *http.Request) {
	var order struct{ Card, Address string }
	switch kind, err := r.PathValue("kind"), json.NewDecoder(r.Body).Decode(&order); {
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadRequest)
	case kind == "primary-charges" && order.Card == "declined":
		http.Error(w, "card declined", http.StatusPaymentRequired)
	case kind == "primary-charges" && order.Card == "slow":
		s.add(kind, r.FormValue("key"))
		<-r.Context().Done()
	case kind == "parcels" && order.Address == "nowhere":
		http.Error(w, "no such address", http.StatusUnprocessableEntity)
	default:
		fmt.Fprint(w, s.add(kind, r.FormValue("key")))
	}
}

// add makes reservations idempotent. The other kinds are as real providers often are: each call counts.
func (s *shop) add(kind, key string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if id := s.index(kind, key); id >= 0 && kind == "reservations" {
		return id
	}
	s.records = append(s.records, record{kind: kind, key: key})
	return len(s.records) - 1
}

func (s *shop) index(kind, key string) int {
	for id, r := range s.records {
		if r.kind == kind && r.key == key {
			return id
		}
	}
	return -1
}

func (s *shop) find(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if id := s.index(r.PathValue("kind"), r.FormValue("key")); id >= 0 {
		fmt.Fprint(w, id)
		return
	}
	http.NotFound(w, r)
}

func (s *shop) remove(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id, err := strconv.Atoi(r.PathValue("id"))
	if err != nil || id < 0 || id >= len(s.records) {
		http.NotFound(w, r)
		return
	}
	s.records[id].removed = true
}

func (s *shop) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	count := func(kind string) (n int) {
		for _, r := range s.records {
			if strings.HasSuffix(r.kind, kind) && !r.removed {
				n++
			}
		}
		return n
	}
	return fmt.Sprintf("%d reserved, %d charged, %d shipped", count("reservations"), count("charges"), count("parcels"))
}
