package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/qos"
)

// A client is the address of the shop.
type client string

func (c client) create(ctx context.Context, path string, order goap.State) (id string, err error) {
	body, err := json.Marshal(order)
	if err != nil {
		return "", qos.NotApplied(err)
	}
	// Not the header Idempotency-Key: with that, net/http itself may send a POST again.
	return c.send(ctx, http.MethodPost, path+"?key="+graph.CallFrom(ctx).IdempotencyKey, body)
}

func (c client) find(ctx context.Context, path, key string) (id string, err error) {
	return c.send(ctx, http.MethodGet, path+"?key="+key, nil)
}

func (c client) remove(ctx context.Context, path, id string) error {
	_, err := c.send(ctx, http.MethodDelete, path+"/"+id, nil)
	return err
}

// send leaves the errors as they are: qos knows what timeouts, refused connections and HTTP statuses mean.
func (c client) send(ctx context.Context, method, path string, body []byte) (string, error) {
	request, err := http.NewRequestWithContext(ctx, method, string(c)+path, bytes.NewReader(body))
	if err != nil {
		return "", qos.NotApplied(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if err := qos.CheckResponse(response); err != nil {
		return "", err
	}
	text, err := io.ReadAll(response.Body)
	return string(text), qos.Unknown(err)
}
