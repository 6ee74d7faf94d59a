package queue

// A Job is the sole right to work on a task. Whoever gets one must finish it.
type Job struct {
	ID string
	// Begun is closed once the job has written to the task's journal, or is finished. Done is closed once it is finished.
	Begun, Done chan struct{}

	queue         *Queue
	inLine, begun bool
}

// Place is where a task goes when its job is finished.
type Place int

// The places.
const (
	Out Place = iota
	First
	Last
)

func (q *Queue) newJob(id string) *Job {
	job := &Job{ID: id, Begun: make(chan struct{}), Done: make(chan struct{}), queue: q}
	if element := q.waiting[id]; element != nil {
		job.inLine = true
		q.line.Remove(element)
		delete(q.waiting, id)
	}
	q.jobs[id] = job
	q.working.Add(1)
	return job
}

// Begin notes that a task's job has written to its journal.
func (q *Queue) Begin(id string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if job := q.jobs[id]; job != nil {
		job.begin()
	}
}

func (j *Job) begin() {
	if !j.begun {
		j.begun = true
		close(j.Begun)
	}
}

// Finish ends the job, and puts its task in a place.
func (j *Job) Finish(where Place) {
	q := j.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.jobs, j.ID)
	q.place(j.ID, where)
	j.begin()
	close(j.Done)
	q.working.Done()
}

// GiveBack ends a job that came to nothing. A task that it took out of the line is the next to begin.
func (j *Job) GiveBack() {
	if j.inLine {
		j.Finish(First)
	} else {
		j.Finish(Out)
	}
}
