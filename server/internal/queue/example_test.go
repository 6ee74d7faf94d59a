package queue_test

import (
	"fmt"

	"github.com/goapher/goapher/server/internal/queue"
)

func Example() {
	q := queue.New(2)
	q.Add("a")
	q.Add("b")
	_, _, err := q.Admit("c")
	fmt.Println(err)

	job := q.Next()
	_, mine, _ := q.Claim(job.ID)
	fmt.Println(job.ID, mine)
	job.GiveBack()
	fmt.Println(q.Next().ID, q.Next().ID)
	// Output:
	// the queue is full
	// a false
	// a b
}
