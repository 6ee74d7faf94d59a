package temporalrun

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/goapher/goapher/internal/action/admission"
	"github.com/goapher/goapher/qos"
)

// Each group is one workflow, which holds its state and takes operations as updates. It has a queue that all workers with
// groups serve, so that it outlasts the domain that began it.
const (
	groupType     = "goapher.group"
	groupQueue    = "goapher.groups"
	groupIDPrefix = groupType + "/"

	applyUpdate = "apply"
	swapUpdate  = "swap"

	// groupTimeout bounds the wait for a group's workflow, as when no worker serves it.
	groupTimeout = 10 * time.Second
	// leastWait keeps a run from filling its history by asking again at once.
	leastWait = 100 * time.Millisecond
)

// keepGroup is the workflow. Its updates issue no commands, so a change in what they answer breaks no replay.
func keepGroup(ctx workflow.Context, state *admission.State) error {
	must(workflow.SetUpdateHandler(ctx, applyUpdate, func(ctx workflow.Context, ops []admission.Op) ([]admission.Reply, error) {
		if state == nil {
			state = &admission.State{}
		}
		now, replies := workflow.Now(ctx), make([]admission.Reply, len(ops))
		for i := range ops {
			if replies[i], _ = state.Apply(now, &ops[i]); replies[i].Wait != "" && replies[i].Again.Sub(now) < leastWait {
				replies[i].Again = now.Add(leastWait)
			}
		}
		return replies, nil
	}))
	must(workflow.SetUpdateHandler(ctx, swapUpdate, func(_ workflow.Context, s swap) (found []byte, err error) {
		if state != nil {
			found, err = json.Marshal(state)
		}
		if err == nil && s.New != nil && bytes.Equal(found, s.Old) {
			state = s.New
		}
		return found, err
	}))
	if err := workflow.Await(ctx, func() bool {
		return workflow.GetInfo(ctx).GetContinueAsNewSuggested() && workflow.AllHandlersFinished(ctx)
	}); err != nil {
		return err
	}
	return workflow.NewContinueAsNewError(ctx, groupType, state)
}

// A swap replaces a group's state if it is still the old one. The answer is the state that it found.
type swap struct {
	Old []byte           `json:"old,omitempty"`
	New *admission.State `json:"new,omitempty"`
}

func groupPoller(c client.Client, onFatal func(error)) worker.Worker {
	poller := worker.New(c, groupQueue, worker.Options{LocalActivityWorkerOnly: true, OnFatalError: onFatal})
	poller.RegisterWorkflowWithOptions(keepGroup, workflow.RegisterOptions{Name: groupType})
	return poller
}

// Groups returns the store of the groups that the namespace's workers share, for qos.Groups, qos.OpenBreaker and
// qos.NewGroup. It answers while some worker that has groups is running.
func (c *Client) Groups() qos.GroupStore { return &groupStore{temporal: c.temporal} }

// A groupStore sends each group one update at a time, with all the operations that are waiting, since the server allows
// a workflow only ten at once.
type groupStore struct {
	mu       sync.Mutex
	temporal client.Client
	// batches holds, for each group, the latest batch that has not been answered.
	batches map[string]*opBatch
}

type opBatch struct {
	ops  []admission.Op
	sent bool
	// replies and err are set once done is closed.
	replies []admission.Reply
	err     error
	done    chan struct{}
}

func (s *groupStore) connect(c client.Client) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.temporal = c
}

// Apply makes the store an admission.Backend.
func (s *groupStore) Apply(ctx context.Context, group string, op admission.Op) (admission.Reply, error) {
	s.mu.Lock()
	b := s.batches[group]
	if b == nil || b.sent {
		before := b
		if b = (&opBatch{done: make(chan struct{})}); s.batches == nil {
			s.batches = map[string]*opBatch{}
		}
		s.batches[group] = b
		go s.send(context.WithoutCancel(ctx), group, b, before)
	}
	i := len(b.ops)
	b.ops = append(b.ops, op)
	s.mu.Unlock()

	select {
	case <-ctx.Done():
		return admission.Reply{}, ctx.Err()
	case <-b.done:
	}
	if b.err != nil {
		return admission.Reply{}, b.err
	}
	return b.replies[i], nil
}

func (s *groupStore) send(ctx context.Context, group string, b, before *opBatch) {
	defer close(b.done)
	if before != nil {
		<-before.done
	}
	s.mu.Lock()
	b.sent = true
	s.mu.Unlock()
	b.err = s.update(ctx, group, applyUpdate, b.ops, &b.replies)
}

func (s *groupStore) update(ctx context.Context, group, name string, argument, result any) error {
	ctx, cancel := context.WithTimeout(ctx, groupTimeout)
	defer cancel()
	s.mu.Lock()
	c := s.temporal
	s.mu.Unlock()
	handle, err := c.UpdateWithStartWorkflow(ctx, client.UpdateWithStartWorkflowOptions{
		StartWorkflowOperation: c.NewWithStartWorkflowOperation(client.StartWorkflowOptions{
			ID: groupIDPrefix + group, TaskQueue: groupQueue, WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
		}, groupType, nil),
		UpdateOptions: client.UpdateWorkflowOptions{UpdateName: name, Args: []any{argument}, WaitForStage: client.WorkflowUpdateStageCompleted},
	})
	if err == nil {
		err = handle.Get(ctx, result)
	}
	if err != nil {
		return fmt.Errorf("the workflow of the group %q, which needs a worker that has groups: %w", group, err)
	}
	return nil
}

// UpdateGroup is for a store that wraps this one, and so hides that it is a backend.
func (s *groupStore) UpdateGroup(ctx context.Context, name string, update func([]byte) ([]byte, error)) error {
	for change := (swap{}); ; {
		var found []byte
		if err := s.update(ctx, name, swapUpdate, change, &found); err != nil || change.New != nil && bytes.Equal(found, change.Old) {
			return err
		}
		text, err := update(found)
		if err != nil || text == nil {
			return err
		}
		change = swap{Old: found}
		if err := json.Unmarshal(text, &change.New); err != nil {
			return err
		}
	}
}

// GroupNames may miss a group that is only a moment old, since the server's lists lag.
func (s *groupStore) GroupNames(ctx context.Context) (names []string, _ error) {
	request := &workflowservice.ListWorkflowExecutionsRequest{Query: "WorkflowType = '" + groupType + "' AND ExecutionStatus = 'Running'"}
	for {
		page, err := s.temporal.ListWorkflow(ctx, request)
		if err != nil {
			return nil, fmt.Errorf("list the groups: %w", err)
		}
		for _, info := range page.GetExecutions() {
			names = append(names, strings.TrimPrefix(info.GetExecution().GetWorkflowId(), groupIDPrefix))
		}
		if request.NextPageToken = page.GetNextPageToken(); len(request.NextPageToken) == 0 {
			return slices.Compact(slices.Sorted(slices.Values(names))), nil
		}
	}
}
