package server_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/goapher/goapher/domain"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/server"
)

func Example() {
	greetings := make(chan string)
	greet := goap.ActionSpec{
		Name:    "greet",
		Effects: goap.Effects{"greeted": true},
		Execute: func(_ context.Context, state goap.State) (goap.State, error) {
			greetings <- fmt.Sprint("hello, ", state["name"])
			return nil, nil
		},
	}
	tasks, err := server.New(server.Config{Domains: []*domain.Domain{{
		Name:    "greet",
		Actions: []goap.ActionSpec{greet},
		Goal:    goals.GoalSpec{Conditions: goap.Conditions{"greeted": true}},
	}}})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/agents/", http.StripPrefix("/agents", tasks))
	web := httptest.NewServer(mux)

	request := strings.NewReader(`{"domain": "greet", "state": {"name": "world"}}`)
	response, err := http.Post(web.URL+"/agents/api/v1/submit_task", "application/json", request)
	if err != nil {
		log.Fatal(err)
	}
	var task struct {
		Status string
		Order  []string `json:"execution_order"`
	}
	fmt.Println(json.NewDecoder(response.Body).Decode(&task), response.Body.Close())
	fmt.Println(task.Status, task.Order)
	fmt.Println(<-greetings)

	fmt.Println(tasks.Shutdown(context.Background()))
	web.Close()
	// Output:
	// <nil> <nil>
	// pending [greet]
	// hello, world
	// <nil>
}
