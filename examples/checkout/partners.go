package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
)

// partners stands in for the payment provider and the carrier. Each lets one order down.
type partners struct {
	webhookURL string

	mu       sync.Mutex
	polls    map[string]int
	refunded map[string]bool
}

// invoice has the customer pay at once, so the webhook comes before the run waits for it. It is kept until then.
func (p *partners) invoice(reference string) error {
	if reference == "unpaid" {
		return nil
	}
	body, err := json.Marshal(notice{ID: "evt-" + reference, Reference: reference, Receipt: "R-" + reference})
	for i := 0; i < 2 && err == nil; i++ {
		var response *http.Response
		if response, err = http.Post(p.webhookURL, "application/json", bytes.NewReader(body)); err == nil { //nolint:noctx // It is the provider's.
			err = response.Body.Close()
		}
	}
	return err
}

func (p *partners) refund(reference string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.refunded[reference] = true
	return nil
}

func (p *partners) wasRefunded(reference string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.refunded[reference]
}

func (p *partners) collected(reference string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.polls[reference]++; p.polls[reference] < 3 || reference == "uncollected" {
		return errors.New("not collected yet")
	}
	return nil
}
