package temporalrun

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
)

// What this file declares is in the histories of running workflows: it may be added to, but never changed.

const (
	workflowType = "goapher.run"
	childType    = "goapher.child"
	// cancelSignal is a parent's to its child.
	cancelSignal = "cancel"
	statusQuery  = "status"
	pauseSignal  = "pause"
	// eventMessage names both an update and a signal. Their argument is an event.Received.
	eventMessage = "event"
	// infoMemo is the key of the workflow's memo that holds a graph.RunInfo, for lists of runs.
	infoMemo = "goapher"
)

// opening is the input of a workflow: of a new run, of one that continues as new, or of a request to one that has ended.
type opening struct {
	// Created is the first entry of a new run. Packed is the whole journal of any other.
	Created *event.Entry `json:"created,omitempty"`
	Packed  []byte       `json:"packed,omitempty"`
	Memo    *engine.Memo `json:"memo,omitempty"`
	// Children is a packed [family]. Errand is set for the workflow of a child.
	Children []byte  `json:"children,omitempty"`
	Errand   *errand `json:"errand,omitempty"`
	// Request is the first thing to do. Answers came in while the last workflow was closing.
	Request *request `json:"request,omitempty"`
	Answers []answer `json:"answers,omitempty"`
	// Trace is the W3C traceparent of whoever began the run.
	Trace string `json:"trace,omitempty"`
}

// An errand is the command that a child's workflow carries out.
type errand struct {
	Command engine.Delegate `json:"command"`
	// Packed is the [lineage] of a child that has been made. Room is how large it may be when it is handed back.
	Packed []byte `json:"packed,omitempty"`
	Room   int    `json:"room"`

	// The rest is set once the workflow has begun: when that was, what the child had spent, and why it refused the command.
	Began   time.Time      `json:"began,omitzero"`
	Spent   goap.Resources `json:"spent,omitempty"`
	Refusal *refusal       `json:"refusal,omitempty"`
}

// A report is the result of a child's workflow.
type report struct {
	Child  string `json:"child"`
	Answer answer `json:"answer"`
	// Packed is the child's [lineage], unless it is too large. Its entries are new from Since on.
	Packed []byte    `json:"packed,omitempty"`
	Since  time.Time `json:"since,omitzero"`
}

// A creation is the result of the activity that makes a child's first event.
type creation struct {
	Created *event.Created `json:"created,omitempty"`
	Error   string         `json:"error,omitempty"`
}

// decision is what came of one step. It is recorded as a side effect, so a replay needs no rules.
type decision struct {
	Entries []event.Entry `json:"entries,omitempty"`
	Memo    *engine.Memo  `json:"memo,omitempty"`
	Orders  []order       `json:"orders,omitempty"`
	Wake    time.Time     `json:"wake,omitzero"`

	// Refusal is why the input was not given to the run.
	Refusal *refusal `json:"refusal,omitempty"`
	// Oversize, if set, says that the state is too large to be sent out.
	Oversize string `json:"oversize,omitempty"`
	// Withheld holds, by their index, the answers to the orders that cannot be sent out.
	Withheld map[int]answer `json:"withheld,omitempty"`
	// Park says that the run is a child that should wait for its time without a workflow.
	Park bool `json:"park,omitempty"`
	// Idle says that a child has nothing to do for its parent's command.
	Idle bool `json:"idle,omitempty"`
	// Full stands alone, and says that the journal is too large to be carried over.
	Full bool `json:"full,omitempty"`
}

// maxUnpacked bounds a journal that is read back. One that is larger is not carried over.
const maxUnpacked = 64 << 20

// pack compresses one or more journals. It returns nil where they are too large to be read back.
func pack[T []event.Entry | lineage | *lineage | family](journals T) ([]byte, error) {
	text, err := json.Marshal(journals)
	if err != nil || len(text) > maxUnpacked {
		return nil, err
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := w.Write(text); err != nil {
		return nil, err
	}
	err = w.Close()
	return packed.Bytes(), err
}

func unpack(packed []byte, journals any) error {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return err
	}
	return json.NewDecoder(io.LimitReader(r, maxUnpacked)).Decode(journals)
}

// lineage returns the entries and the children with which the workflow begins. A child that is yet to be made has neither.
func (o *opening) lineage() (lineage, error) {
	l := lineage{Children: family{}}
	var err error
	switch {
	case o.Created != nil:
		l.Journal = []event.Entry{*o.Created}
	case o.Errand == nil || o.Packed != nil:
		if err = unpack(o.Packed, &l.Journal); err == nil && o.Children != nil {
			err = unpack(o.Children, &l.Children)
		}
	case o.Errand.Packed != nil:
		err = unpack(o.Errand.Packed, &l)
	default:
		return l, nil
	}
	if err == nil && len(l.Journal) == 0 {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return l, fmt.Errorf("the workflow's input holds no journal: %w", err)
	}
	return l, nil
}

// carry returns an opening with a run's journal and children. It reports false if they are too large to be read back.
func carry(run *engine.Run, l lineage) (o opening, fits bool, err error) {
	if o.Packed, err = pack(l.Journal); o.Packed == nil || err != nil {
		return o, false, err
	}
	needed := l.Children.neededBy(run)
	if len(needed) == 0 {
		return o, true, nil
	}
	o.Children, err = pack(needed)
	return o, o.Children != nil, err
}
