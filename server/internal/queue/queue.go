// Package queue keeps the order in which stored tasks begin, and lets one goroutine at a time work on each.
// It holds only ids: the store has the tasks, and a new queue is filled from it.
package queue

import (
	"container/list"
	"errors"
	"sync"
)

// The reasons for which a job is refused.
var (
	ErrFull   = errors.New("the queue is full")
	ErrClosed = errors.New("the server is stopping")
)

// A Queue is safe for concurrent use.
type Queue struct {
	limit int
	added chan struct{}

	mu      sync.Mutex
	line    list.List // of ids
	waiting map[string]*list.Element
	jobs    map[string]*Job
	closed  bool
	working sync.WaitGroup
}

// New returns a queue that admits no task while it has limit of them, in line or being worked on.
func New(limit int) *Queue {
	return &Queue{limit: limit, added: make(chan struct{}, 1), waiting: map[string]*list.Element{}, jobs: map[string]*Job{}}
}

// Add puts a task that is stored already at the end of the line, unless the queue has it. It ignores the limit.
func (q *Queue) Add(id string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.waiting[id] == nil && q.jobs[id] == nil {
		q.place(id, Last)
	}
}

func (q *Queue) place(id string, where Place) {
	switch where {
	case Out:
		return
	case First:
		q.waiting[id] = q.line.PushFront(id)
	case Last:
		q.waiting[id] = q.line.PushBack(id)
	}
	select {
	case q.added <- struct{}{}:
	default:
	}
}

// Added has a value after a task was put in line.
func (q *Queue) Added() <-chan struct{} { return q.added }

// Next returns a job for the first task in line, or nil.
func (q *Queue) Next() *Job {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed || q.line.Len() == 0 {
		return nil
	}
	return q.newJob(q.line.Front().Value.(string))
}

// Claim returns a new job for a task, which it takes out of the line. If the task has a job, it returns that and false.
func (q *Queue) Claim(id string) (job *Job, mine bool, err error) { return q.claim(id, false) }

// Admit is Claim for a task that is not stored yet, and counts against the limit.
func (q *Queue) Admit(id string) (job *Job, mine bool, err error) { return q.claim(id, true) }

func (q *Queue) claim(id string, limited bool) (*Job, bool, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.closed:
		return nil, false, ErrClosed
	case q.jobs[id] != nil:
		return q.jobs[id], false, nil
	case limited && len(q.jobs)+len(q.waiting) >= q.limit:
		return nil, false, ErrFull
	}
	return q.newJob(id), true, nil
}

// Close refuses further jobs. Its channel is closed once the others have finished.
func (q *Queue) Close() <-chan struct{} {
	q.mu.Lock()
	q.closed = true
	q.mu.Unlock()
	idle := make(chan struct{})
	go func() {
		q.working.Wait()
		close(idle)
	}()
	return idle
}
