package main

import (
	"errors"
	"fmt"
	"maps"
)

// warehouse stands in for the system that keeps the stock.
type warehouse struct{ near, far map[string]int }

func newWarehouse() *warehouse {
	return &warehouse{
		near: map[string]int{"mug": 6, "pot": 1, "vase": 1},
		far:  map[string]int{"mug": 50, "pot": 10},
	}
}

// depots returns the stock as it is on the books.
func (w *warehouse) depots() []depot {
	return []depot{{Name: "near", Fee: 1, Stock: maps.Clone(w.near)}, {Name: "far", Fee: 4, Stock: maps.Clone(w.far)}}
}

func (w *warehouse) stock(depot string) map[string]int {
	if depot == "near" {
		return w.near
	}
	return w.far
}

func (w *warehouse) take(depot string, l line) error {
	if l.Product == "vase" {
		return errors.New("the vase is cracked")
	}
	w.stock(depot)[l.Product] -= l.Quantity
	return nil
}

func (w *warehouse) putBack(depot string, l line) { w.stock(depot)[l.Product] += l.Quantity }

func (w *warehouse) String() string {
	return fmt.Sprintf("mugs %d near and %d far, pots %d near and %d far", w.near["mug"], w.far["mug"], w.near["pot"], w.far["pot"])
}

// serviceTo returns the best service that the carrier has to an address.
func serviceTo(address string) string {
	if address == "the city" {
		return "express"
	}
	return "standard"
}
