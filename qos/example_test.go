package qos_test

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/goapher/goapher/qos"
)

func ExampleDo() {
	calls := 0
	q := qos.ActionQos{MaxAttempts: 5, Idempotent: true, BackoffInitial: time.Millisecond}
	err := qos.Do(context.Background(), q, func(context.Context) error {
		if calls++; calls < 3 {
			return errors.New("the mirror is busy")
		}
		return qos.Permanent(errors.New("no such package"))
	})
	fmt.Println(calls, err)
	// Output: 3 no such package
}

func ExampleActionQos_Decide() {
	charge := qos.ActionQos{MaxAttempts: 3} // not idempotent, so unsafe
	for _, err := range []error{
		qos.RetryAfter(errors.New("too many requests"), 2*time.Second),
		errors.New("card declined"),
		context.DeadlineExceeded,
	} {
		verdict, delay := charge.Decide(charge.Classify(err), 1, 0.5)
		fmt.Printf("%v: %s %v\n", err, verdict, delay)
	}
	// Output:
	// too many requests: try_again 2s
	// card declined: ban 0s
	// context deadline exceeded: doubt 0s
}
