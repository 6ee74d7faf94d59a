package saga_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/goapher/goapher/saga"
)

func Example() {
	ctx := context.Background()
	log, err := saga.New(ctx, saga.Config{
		Pairs: []saga.Pair{
			{Action: "book_flight", Undo: "cancel_flight"},
			{Action: "book_seat", Undo: "release_seat", Schema: map[string]string{"seat": "result.seats[0]"}},
		},
		Undo: func(_ context.Context, undo saga.Undo) error {
			fmt.Println(undo.Action, undo.Args)
			return nil
		},
	})
	if err != nil {
		panic(err)
	}

	call := func(action string, params map[string]any, result string, err error) error {
		_, err = log.Do(ctx, saga.Call{Action: action, Params: params}, func(context.Context, saga.Step) (any, error) {
			return result, err // a real agent calls its tool here
		})
		return err
	}
	_ = call("book_flight", map[string]any{"to": "NYC"}, `{"booking_id": "FL-17"}`, nil)
	_ = call("book_seat", map[string]any{"booking": "FL-17"}, `{"seats": ["12A"]}`, nil)
	if call("book_hotel", nil, "", errors.New("no rooms")) != nil {
		report, err := log.Rollback(ctx)
		fmt.Println(len(report.Undone), err)
	}
	// Output:
	// release_seat map[seat:12A]
	// cancel_flight map[booking_id:FL-17]
	// 2 <nil>
}
