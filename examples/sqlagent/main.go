// Sqlagent has a model write SQL for a SQLite database. The effect validator runs the query, and rejects a bad one;
// the next prompt carries the database's error and the advice on it.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/examples/internal/demo"
	"github.com/goapher/goapher/goals"
	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/recovery"
)

type query struct {
	SQL string `json:"sql" jsonschema:"one SELECT statement for SQLite"`
}

const written = goap.Key[query]("query")

func main() {
	demo.Announce()
	if err := run(context.Background(), demo.Model(langchain.Settings{}, script)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, model *langchain.Model) error {
	db, err := openShop(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	rowsOf := func(ctx context.Context, s goap.State) ([]string, error) {
		return selectRows(ctx, db, written.Get(s).SQL)
	}

	write, err := langchain.JSONAction[query](model, goap.ActionSpec{
		Name: "write_query",
		EffectValidator: func(ctx context.Context, _, after goap.State) error {
			_, err := rowsOf(ctx, after)
			return err
		},
	}, langchain.Prompt{Template: "The tables:\n{{.schema}}\nWrite the query that answers: {{.question}}", Output: string(written)})
	if err != nil {
		return err
	}
	fetch := goap.ActionSpec{
		Name: "fetch_rows", Preconditions: goap.Conditions{string(written): goap.Present()}, Effects: goap.Effects{"rows": goap.Produced()},
		Execute: func(ctx context.Context, s goap.State) (goap.State, error) {
			rows, err := rowsOf(ctx, s)
			return goap.State{"rows": rows}, err
		},
	}

	recoverer, err := recovery.New(recovery.Config{})
	if err != nil {
		return err
	}
	g, err := graph.New([]goap.ActionSpec{write, fetch}, graph.Config{Recoverer: recoverer})
	if err != nil {
		return err
	}
	goal := goals.GoalSpec{Conditions: goap.Conditions{"rows": goap.Present()}, Budget: goap.Resources{langchain.Calls: 6}}
	result, err := g.Invoke(ctx, goal, goap.State{"schema": schema, "question": "What is the revenue of each product, the highest first?"})
	if result == nil {
		return err
	}
	for _, attempt := range result.Attempts {
		if fmt.Printf("%s: %s\n", attempt.Action, attempt.Outcome); attempt.Error != "" {
			fmt.Println(" ", attempt.Error)
		}
	}
	fmt.Println(result.Status, result.State["rows"])
	return err
}
